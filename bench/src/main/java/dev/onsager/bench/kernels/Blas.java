package dev.onsager.bench.kernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.incubator.vector.DoubleVector;

/** A native library with BLAS's Fortran interface, and perhaps LAPACK's. */
record Blas(String name, long handle, String threadSetter) {
    private static final int RTLD_NOW = 2;
    private static final int RTLD_GLOBAL_ON_LINUX = 0x100;

    /**
     * OpenBLAS, from the prefix if it has one, then whichever of BLIS and MKL it has. MKL comes last and the others are
     * bound at once: it makes its symbols global, and OpenBLAS's LAPACK would otherwise call MKL's BLAS.
     */
    static List<Blas> load(Path prefix, Path defaultOpenBlas) {
        Path lib = prefix.resolve("lib");
        Path openblas = find(lib, "openblas")
                .or(() -> find(defaultOpenBlas, "openblas"))
                .orElseThrow(() -> new IllegalStateException("there is no OpenBLAS in " + defaultOpenBlas));
        List<Blas> found = new ArrayList<>();
        found.add(new Blas("OpenBLAS", open(openblas, RTLD_NOW), "openblas_set_num_threads"));
        find(lib, "blis").ifPresent(file -> found.add(blis(file)));
        find(lib, "mkl_rt").ifPresent(file -> {
            // MKL uses libm without linking to it.
            open(Path.of("libm.so.6"), RTLD_NOW | RTLD_GLOBAL_ON_LINUX);
            found.add(new Blas("MKL", open(file, RTLD_NOW), "MKL_Set_Num_Threads"));
        });
        return found;
    }

    /** BLIS gives an x86 processor newer than itself plain C kernels. It is then loaded again, and told better. */
    private static Blas blis(Path file) {
        Blas blis = new Blas("BLIS", open(file, RTLD_NOW), "bli_thread_set_num_threads");
        int bits = DoubleVector.SPECIES_PREFERRED.vectorBitSize();
        if (!blis.blisKernels().equals("generic")
                || !System.getProperty("os.arch").equals("amd64")
                || bits < 256) {
            return blis;
        }
        Foreign.libc("dlclose", blis.handle);
        Foreign.libc("setenv", Foreign.cString("BLIS_ARCH_TYPE"), Foreign.cString(bits == 512 ? "skx" : "haswell"), 1);
        return new Blas(blis.name, open(file, RTLD_NOW), blis.threadSetter);
    }

    private String blisKernels() {
        call("bli_init");
        return Foreign.javaString(call("bli_arch_string", call("bli_arch_query_id")));
    }

    private static Optional<Path> find(Path folder, String name) {
        return Stream.of(".so", ".so.0", ".dylib", ".0.dylib")
                .map(suffix -> folder.resolve("lib" + name + suffix))
                .filter(Files::exists)
                .findFirst();
    }

    private static long open(Path file, int flags) {
        long handle = Foreign.libc("dlopen", Foreign.cString(file.toString()), flags);
        if (handle == 0) {
            throw new IllegalStateException("cannot load " + file);
        }
        return handle;
    }

    /** The version, and the kernels chosen for this processor. */
    String description() {
        return switch (name) {
            case "OpenBLAS" ->
                Foreign.javaString(call("openblas_get_config")) + "; kernels: "
                        + Foreign.javaString(call("openblas_get_corename"));
            case "BLIS" ->
                "BLIS " + Foreign.javaString(call("bli_info_get_version_str")) + "; kernels: " + blisKernels();
            default -> mklDescription();
        };
    }

    private String mklDescription() {
        // MKLVersion holds four ints, then pointers to the status, the build and the processor.
        MemorySegment version = Arena.global().allocate(128, 8);
        call("MKL_Get_Version", version.address());
        int[] numbers = version.toArray(JAVA_INT);
        String processor = Foreign.javaString(version.get(JAVA_LONG, 32));
        return "MKL " + numbers[0] + "." + numbers[2] + "; kernels for: " + processor
                + " (MKL takes slower paths on processors that are not Intel's)";
    }

    /** BLIS keeps this setting for each calling thread. */
    void useThreads(int threads) {
        call(threadSetter, threads);
    }

    boolean has(String routine) {
        return address(routine + "_") != 0;
    }

    MemorySegment function(String symbol) {
        long address = address(symbol);
        if (address == 0) {
            throw new IllegalStateException(name + " has no " + symbol);
        }
        return MemorySegment.ofAddress(address);
    }

    private long address(String symbol) {
        return Foreign.libc("dlsym", handle, Foreign.cString(symbol));
    }

    private long call(String symbol, long... arguments) {
        return Foreign.call(function(symbol), Foreign.padded(arguments));
    }
}
