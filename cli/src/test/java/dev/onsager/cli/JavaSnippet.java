package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Compiles and runs a class with a main method, a compact source file, or bare statements. */
final class JavaSnippet {
    private static final String IMPORTS = """
            import dev.onsager.engine.*;
            import dev.onsager.engine.program.*;
            import dev.onsager.engine.result.*;
            import dev.onsager.kernels.*;
            import dev.onsager.script.*;
            import dev.onsager.study.*;
            import java.lang.foreign.*;
            import java.nio.file.*;
            import java.util.*;
            import static dev.onsager.engine.program.Functions.*;
            """;
    private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;$");
    private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)");

    private JavaSnippet() {}

    static void run(String snippet, Path directory) throws Exception {
        StringBuilder source = new StringBuilder(IMPORTS);
        IMPORT.matcher(snippet)
                .results()
                .forEach(line -> source.append(line.group()).append('\n'));
        // This JVM cannot change its working folder, so relative paths are pointed at the page's.
        String body = IMPORT.matcher(snippet)
                .replaceAll("")
                .replaceAll("Path\\.of\\(\"(?!/)", Matcher.quoteReplacement("Path.of(\"" + directory + "/"));
        boolean whole = body.contains("void main(");
        source.append(whole ? body : "void main() throws Exception {\n" + body + "}\n");
        Matcher declared = CLASS.matcher(body);
        String name = whole && declared.find() && !body.contains("\nvoid main(") ? declared.group(1) : "Snippet";

        Path classes = Files.createTempDirectory(directory, "snippet");
        Path file = Files.writeString(classes.resolve(name + ".java"), source);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        messages,
                        messages,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        file.toString());
        assertThat(status).as("javac: %s", messages.toString(UTF_8)).isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            callMain(loader.loadClass(name));
        } catch (InvocationTargetException e) {
            throw new AssertionError(e.getCause());
        }
    }

    private static void callMain(Class<?> type) throws ReflectiveOperationException {
        Method main = Arrays.stream(type.getDeclaredMethods())
                .filter(method -> method.getName().equals("main"))
                .findFirst()
                .orElseThrow();
        main.setAccessible(true);
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
    }
}
