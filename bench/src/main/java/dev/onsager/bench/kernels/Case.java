package dev.onsager.bench.kernels;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The kernels that are timed, with their sizes and targets.  */
enum Case {
    SYMV("32 90 333 1203 4000 12001", "61 100 2000 24000 40000", ""),
    SYMV2("333 1203 4000 12001", "2000 24000 40000", ""),
    GEMV("32 90 333 1203 15000x5000", "301x100 100000x33 1001x4000 40000x20001", "plain", "transposed"),
    GEMV2("333 1203 15000x5000", "100000x33 1001x4000 40000x20001", "plain", "transposed"),
    GEMM("12 33 50 300 1500", "128 1023 4000x64 3000", "plain", "transposed"),
    QR(
            "10000x8 100001x16 10001x128 500000x32",
            "100000x128 1000000x32 10000000x8 2000000x125",
            "cond-1",
            "cond-100",
            "cond-1e10"),
    APPEND("10000x8 100001x16 10001x128 1000000x32", "100000x128 10000000x8 2000000x125", "random", "near-span"),
    CHOLESKY("12 32 50 128 255 300 1500", "8 33 65 256 512 1023 4096", ""),
    EIGEN("12 33 50 300 1024", "128 511 2000", ""),
    SVD("12 50 300 129x65 512x256", "128 1024 2048x1024", ""),
    PINV("12 50 300 16x8 129x65 512x256", "32 128 511 1024 64x32 2048x1024", "full-rank", "half-rank", "graded"),
    GAUSSIAN("1000 100001 10000000", "1000000 100000000", "");

    private final String quickSizes;
    private final String furtherSizes;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    final List<String> variants;

    Case(String quickSizes, String furtherSizes, String... variants) {

        this.quickSizes = quickSizes;
        this.furtherSizes = furtherSizes;
        this.variants = List.of(variants);
    }

    List<Shape> shapes(boolean quick) {
        return Arrays.stream((quick ? quickSizes : quickSizes + " " + furtherSizes).split(" "))
                .map(Shape::parse)
                .toList();
    }

    boolean accepts(Shape shape) {
        return switch (this) {
            case SYMV, SYMV2, CHOLESKY, EIGEN, GAUSSIAN -> shape.square();
            case GEMV, GEMV2, GEMM -> true;
            case QR, APPEND -> shape.rows() > shape.columns() && shape.columns() > 1;
            case SVD, PINV -> shape.rows() >= shape.columns() && shape.columns() > 1;
        };
    }

    /** How many times as fast as the fastest peer the kernel should be. */
    double target(Shape shape, String variant) {
        return switch (this) {
            case SYMV -> shape.rows() <= 100 ? 1.3 : 1;
            case GEMV, GEMM, EIGEN, SVD -> 1;
            case SYMV2, GEMV2 -> 1.5;
            case QR -> 1.3;
            case APPEND -> 1;
            case CHOLESKY -> shape.rows() >= 32 && shape.rows() <= 256 ? 1.5 : 1;
            case PINV -> variant.equals("graded") ? 1 : 2;
            case GAUSSIAN -> 4;
        };
    }

    Problem problem(Lab lab, Shape shape, String variant) {
        return switch (this) {
            case SYMV, SYMV2 -> new Products(lab, shape, this == SYMV ? 1 : 2, false).symmetric();
            case GEMV, GEMV2 -> new Products(lab, shape, this == GEMV ? 1 : 2, variant.equals("transposed")).general();
            case QR -> new QrProblem(lab, shape, Double.parseDouble(variant.substring("cond-".length()))).build();
            case APPEND -> AppendProblem.build(lab, shape, variant.equals("near-span"));
            case CHOLESKY -> CholeskyProblem.build(lab, shape.rows());
            case GEMM -> GemmProblem.build(lab, shape, variant.equals("transposed"));
            case EIGEN -> SpectrumProblems.eigen(lab, shape.rows());
            case SVD -> SpectrumProblems.svd(lab, shape);
            case PINV -> new PinvProblem(lab, shape, variant).build();
            case GAUSSIAN -> GaussianProblem.build(lab, shape.rows());
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
