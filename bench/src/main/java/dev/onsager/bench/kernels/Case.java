package dev.onsager.bench.kernels;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The kernels that are timed, with their sizes and targets. Cases of one group share a JVM. */
enum Case {
    SYMV("symv", "100 1001 4000 12001", "317 2000 24000 40000", ""),
    SYMV2("symv", "1001 4000 12001", "2000 24000 40000", ""),
    GEMV("gemv", "301x100 2000x1001 15000x5000", "100000x33 1001x4000 40000x20001", "plain", "transposed"),
    GEMV2("gemv", "2000x1001 15000x5000", "100000x33 1001x4000 40000x20001", "plain", "transposed"),
    QR(
            "qr",
            "10000x8 100001x16 10001x128 500000x32",
            "100000x128 1000000x32 10000000x8 2000000x125",
            "random",
            "cond-1e10"),
    APPEND("qr", "10000x8 100001x16 10001x128 1000000x32", "100000x128 10000000x8 2000000x125", "random", "near-span"),
    CHOLESKY("cholesky", "8 32 65 128 256 1023 2048", "16 33 64 255 512 1024 4096", ""),
    PINV(
            "pinv",
            "8 65 256 16x8 129x65 512x256",
            "16 32 128 511 1024 64x32 1024x512 2048x1024",
            "full-rank",
            "half-rank",
            "graded"),
    GAUSSIAN("gaussian", "1000 100001 10000000", "1000000 100000000", "");

    final String group;
    private final String quickSizes;
    private final String furtherSizes;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    final List<String> variants;

    Case(String group, String quickSizes, String furtherSizes, String... variants) {
        this.group = group;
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
            case SYMV, SYMV2, CHOLESKY, GAUSSIAN -> shape.square();
            case GEMV, GEMV2 -> true;
            case QR, APPEND -> shape.rows() > shape.columns() && shape.columns() > 1;
            case PINV -> shape.rows() >= shape.columns() && shape.columns() > 1;
        };
    }

    /** How many times as fast as the fastest peer the kernel should be. */
    double target(Shape shape, String variant) {
        return switch (this) {
            case SYMV, GEMV -> 1;
            case SYMV2, GEMV2 -> 1.5;
            case QR -> 3;
            case APPEND -> 1.3;
            case CHOLESKY -> shape.rows() >= 32 && shape.rows() <= 256 ? 1.5 : 1;
            case PINV -> variant.equals("graded") ? 1 : 2;
            case GAUSSIAN -> 4;
        };
    }

    Problem problem(Lab lab, Shape shape, String variant) {
        return switch (this) {
            case SYMV, SYMV2 -> new Products(lab, shape, this == SYMV ? 1 : 2, false).symmetric();
            case GEMV, GEMV2 -> new Products(lab, shape, this == GEMV ? 1 : 2, variant.equals("transposed")).general();
            case QR -> new QrProblem(lab, shape, variant.equals("random") ? 1 : 1e10).build();
            case APPEND -> AppendProblem.build(lab, shape, variant.equals("near-span"));
            case CHOLESKY -> CholeskyProblem.build(lab, shape.rows());
            case PINV -> new PinvProblem(lab, shape, variant).build();
            case GAUSSIAN -> GaussianProblem.build(lab, shape.rows());
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
