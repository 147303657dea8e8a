package dev.onsager.kernels;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** The flags of this JVM. Their first use, which comes before any vector loop, warns if they turn C2 off. */
final class JvmFlags {
    private static final HotSpotDiagnosticMXBean JVM =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    private static final String C2_IS_OFF =
            "The C2 compiler is off, so Onsager's kernels run about a hundred times slower."
                    + " Start the JVM without -XX:TieredStopAtLevel, -XX:CompilationMode and -Xint.";

    static {
        boolean stopsEarly = isOn("TieredCompilation") && Integer.parseInt(value("TieredStopAtLevel")) < 4;
        if (stopsEarly || !isOn("UseCompiler") || value("CompilationMode").equals("quick-only")) {
            System.getLogger(JvmFlags.class.getPackageName()).log(System.Logger.Level.WARNING, C2_IS_OFF);
        }
    }

    private JvmFlags() {}

    static boolean isOn(String name) {
        return Boolean.parseBoolean(value(name));
    }

    private static String value(String name) {
        return JVM.getVMOption(name).getValue();
    }
}
