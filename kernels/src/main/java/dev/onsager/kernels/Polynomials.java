package dev.onsager.kernels;

/** Polynomial coefficients, highest power first. Written by {@code kernels/tools/coefficients.py}. */
final class Polynomials {
    /** (eʳ − 1 − r)/r² for |r| ≤ ½ ln 2; error 1.0e-18. */
    static final double[] EXP = {
        0x1.1f72fc751c1fdp-29,
        0x1.af4ddd8493c88p-26,
        0x1.27e4db67b312cp-22,
        0x1.71de023756513p-19,
        0x1.a01a01a6d780fp-16,
        0x1.a01a01abe62ddp-13,
        0x1.6c16c16c162d6p-10,
        0x1.11111111100dfp-7,
        0x1.5555555555556p-5,
        0x1.5555555555557p-3,
        0x1.0000000000000p-1
    };

    /** (ln((1 + s)/(1 − s)) − 2s)/s³ in z = s², for a ratio within √2 of 1; error 3.0e-16. */
    static final double[] LOG = {
        0x1.2b584aae78a57p-3,
        0x1.39fe606542ddep-3,
        0x1.7462b4ab2ef6bp-3,
        0x1.c71c62e5800a1p-3,
        0x1.2492492df148dp-2,
        0x1.99999999952e2p-2,
        0x1.5555555555558p-1
    };

    /** (sin r − r)/r³ in z = r², for |r| ≤ π/4; error 2.0e-17. */
    static final double[] SIN = {
        0x1.5e0b19f8b1451p-33,
        -0x1.ae600b02b6262p-26,
        0x1.71de37968a100p-19,
        -0x1.a01a019e83aaep-13,
        0x1.1111111110bb2p-7,
        -0x1.5555555555555p-3
    };

    /** (cos r − 1)/r² in z = r², for |r| ≤ π/4; error 2.0e-19. */
    static final double[] COS = {
        -0x1.8ff9d439a204ap-37,
        0x1.1eea7f259b344p-29,
        -0x1.27e4f8e4a2e74p-22,
        0x1.a01a019de131fp-16,
        -0x1.6c16c16c15d79p-10,
        0x1.5555555555551p-5,
        -0x1.0000000000000p-1
    };

    /** (arctan r − r)/r³ in z = r², for |r| ≤ 1; error 5.0e-18. */
    static final double[] ARCTAN = {
        -0x1.8d087295ab9f4p-17,
        0x1.1f0adb240a1fbp-13,
        -0x1.8a2f3ae537bb1p-11,
        0x1.57cc888719aa0p-9,
        -0x1.aef1a8e977bf8p-8,
        0x1.a1fe88baf72d4p-7,
        -0x1.4b974a27ac39fp-6,
        0x1.c3ac54a572735p-6,
        -0x1.147b2825d82f6p-5,
        0x1.3d3f26d5ea7ffp-5,
        -0x1.60ebd1489b946p-5,
        0x1.854a7b99af61dp-5,
        -0x1.af00bd568a3d2p-5,
        0x1.e1dc0d7679adcp-5,
        -0x1.1110bfea8ed5ep-4,
        0x1.3b13aaf4aba4ap-4,
        -0x1.745d16f26d0a3p-4,
        0x1.c71c71c472843p-4,
        -0x1.249249248c7dap-3,
        0x1.99999999998f9p-3,
        -0x1.5555555555555p-2
    };

    /** erf(x)/x in z = x², for |x| ≤ 1; error 1.0e-19. */
    static final double[] ERF = {
        0x1.05ffd737fb32ep-34,
        -0x1.389d4f2641625p-30,
        0x1.f7b4bf3b13964p-27,
        -0x1.5f1ecb6f0764cp-23,
        0x1.b9df224ca4b97p-20,
        -0x1.f4d1e3183f7aep-17,
        0x1.f9a321d5b8e1ep-14,
        -0x1.c02db3dac435fp-11,
        0x1.565bcd0dbaa38p-8,
        -0x1.b82ce31284e00p-6,
        0x1.ce2f21a042b30p-4,
        -0x1.812746b0379e6p-2,
        0x1.20dd750429b6dp0
    };

    /** (1 + 2x) erfcx(x) in q = (x − 4)/(x + 4), for x ≥ 0; error 1.0e-17. */
    static final double[] ERFCX = {
        -0x1.2feb115e10ff8p-32,
        0x1.ff247156a53a2p-31,
        0x1.bc41def3d5cc5p-29,
        -0x1.a7f4a11380e73p-27,
        -0x1.64110b1736fb3p-26,
        0x1.c8a212189b424p-24,
        0x1.4dcd6b6d85452p-24,
        -0x1.b8ce493292da5p-21,
        0x1.393f4d359a7fdp-22,
        0x1.7ef644c7815aap-18,
        -0x1.7884d2487d5efp-17,
        -0x1.99537515467bep-16,
        0x1.3be0432bfa860p-13,
        -0x1.a1df5e81f57b4p-13,
        -0x1.8d4a9a6465372p-11,
        0x1.49c672e199469p-8,
        -0x1.09623884747dbp-6,
        0x1.3079edf5181dfp-5,
        -0x1.0fb06dfe4c6c0p-4,
        0x1.7fee004e1eefep-4,
        -0x1.9ddb23c3e8f13p-4,
        0x1.16ecefcfa4d10p-4,
        0x1.f7f5df66fd797p-7,
        -0x1.1df1ad154a286p-3,
        0x1.3ba5916e9fd7fp0
    };

    /** Φ⁻¹(u)/(2u − 1) in t = (√(4 − ln(4u(1 − u))) − 4.25)/2.25; error 2.0e-11. */
    static final double[] QUANTILE = {
        0x1.a4c62b83bfdcep-5,
        -0x1.8feeb0da2df9cp-4,
        -0x1.4f843af96bb01p-2,
        0x1.806a4b77c4848p-1,
        0x1.90f8725604fb9p-1,
        -0x1.3e937ba25338fp1,
        -0x1.402abd175dd3bp-1,
        0x1.24e77dc24e69fp2,
        -0x1.80a43efbf9451p-1,
        -0x1.3fbb51e736e32p2,
        0x1.1256adbfc521ap1,
        0x1.a3c209265c5c9p1,
        -0x1.fa015ecd40568p0,
        -0x1.775b45642fb24p0,
        0x1.fc2b2ca9752b9p-1,
        0x1.696dc3dce15f7p-1,
        -0x1.33833d3937bd3p-1,
        -0x1.1a6b62c98cc1dp-3,
        0x1.4df7e54dee385p-2,
        -0x1.05bbc12ab36dcp-2,
        0x1.8713fa4d34c1cp-3,
        -0x1.19ed86914adefp-4,
        -0x1.7d367e6613498p-4,
        0x1.9ad95661aca5fp-3,
        -0x1.b8e4d779d83d8p-3,
        0x1.4a9e316a0ed54p-3,
        -0x1.5444a6307b279p-4,
        0x1.86696d86a7451p-7,
        0x1.63d30fef2a420p-5,
        -0x1.79c78047625aep-4,
        0x1.39cddb86eeaa2p-3,
        -0x1.051ccfbad9aeap-2,
        0x1.d19adaac4c8dap1,
        0x1.44b42d153a24fp2
    };

    private Polynomials() {}
}
