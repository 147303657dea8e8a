package dev.onsager.cli;

import dev.onsager.cli.format.Text;
import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.Storage;
import dev.onsager.script.Numbers;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. Numbers are spelled as in a program: 1e6 and 1_000_000 are the same size. */
final class Arguments {
    private Arguments() {}

    record Setting(String name, double value) {
        /** A later setting of a name wins. */
        static Map<String, Double> toMap(List<Setting> settings) {
            Map<String, Double> values = new LinkedHashMap<>();
            settings.forEach(setting -> values.put(setting.name(), setting.value()));
            return values;
        }
    }

    static final class ToSetting implements ITypeConverter<Setting> {
        @Override
        public Setting convert(String text) {
            String[] parts = text.split("=", -1);
            if (parts.length != 2 || parts[0].isBlank()) {
                throw new TypeConversionException(
                        "'" + text + "' is not one NAME=VALUE, such as n=1e6; repeat the option for several");
            }
            return new Setting(name(parts[0]), number(parts[1]).doubleValue());
        }
    }

    /** Text that is a parameter's name, or starts with one and an equals sign. */
    static final class ToNamed implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            int end = text.contains("=") ? text.indexOf('=') : text.length();
            return name(text.substring(0, end)) + text.substring(end);
        }
    }

    static final class ToFolder implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            // This is what a script passes when its variable is not set.
            if (text.isEmpty()) {
                throw new TypeConversionException("the folder's name is empty; the current folder is '.'");
            }
            return Path.of(text);
        }
    }

    static final class ToLipschitz implements ITypeConverter<Lipschitz> {
        @Override
        public Lipschitz convert(String text) {
            double[] constants = Arrays.stream(text.split(",", -1))
                    .mapToDouble(part -> number(part).doubleValue())
                    .toArray();
            if (constants.length < 2 || constants.length > 3) {
                throw new TypeConversionException("'" + text + "' is not two or three constants, such as 1.5,0.8");
            }
            try {
                return new Lipschitz(constants[0], constants[1], constants.length == 3 ? constants[2] : null);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    static final class ToBytes implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            Matcher size = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?")
                    .matcher(text.strip().toLowerCase(Locale.ROOT));
            if (size.matches()) {
                int power = size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2));
                long bytes = (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
                if (bytes < 1 << 20 && text.strip().matches("[\\d.]+") && bytes > 0) {
                    throw new TypeConversionException("'" + text + "' has no unit; write " + text.strip()
                            + "m for megabytes or " + text.strip() + "g for gigabytes");
                }
                if (bytes > 0) {
                    return bytes;
                }
            }
            throw new TypeConversionException("'" + text + "' is not an amount of memory, such as 500m or 8g");
        }
    }

    abstract static class ToWhole implements ITypeConverter<Long> {
        private final long least;
        private final long most;

        ToWhole(long least, long most) {
            this.least = least;
            this.most = most;
        }

        @Override
        public final Long convert(String text) {
            BigDecimal value = number(text);
            if (value.compareTo(BigDecimal.valueOf(least)) < 0
                    || value.compareTo(BigDecimal.valueOf(most)) > 0
                    || value.stripTrailingZeros().scale() > 0) {
                throw new TypeConversionException("'" + text + "' is not a whole number from " + least + " to " + most);
            }
            return value.longValueExact();
        }
    }

    static final class ToTrials extends ToWhole {
        ToTrials() {
            super(1, Options.MAX_TRIALS);
        }
    }

    static final class ToParticles extends ToWhole {
        ToParticles() {
            super(1, Options.MAX_PARTICLES);
        }
    }

    static final class ToThreads extends ToWhole {
        ToThreads() {
            super(1, Onsager.MAX_THREADS);
        }
    }

    static final class ToSeed extends ToWhole {
        ToSeed() {
            super(Long.MIN_VALUE, Long.MAX_VALUE);
        }
    }

    /** An enum's constants in lower case, for messages and completion too. */
    abstract static class Choice<E extends Enum<E>> implements ITypeConverter<E>, Iterable<String> {
        private final List<E> constants;

        Choice(E[] constants) {
            this.constants = List.of(constants);
        }

        @Override
        public final E convert(String text) {
            return constants.stream()
                    .filter(constant -> constant.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(
                            () -> new TypeConversionException("'" + text + "' is none of " + String.join(", ", this)));
        }

        @Override
        public final Iterator<String> iterator() {
            return constants.stream().map(Text::name).iterator();
        }
    }

    static final class Storages extends Choice<Storage> {
        Storages() {
            super(Storage.values());
        }
    }

    static final class Runs extends Choice<Run> {
        Runs() {
            super(Run.values());
        }
    }

    /** As in a program, the micro sign and the letter mu are one name. */
    private static String name(String text) {
        return Normalizer.normalize(text.strip(), Normalizer.Form.NFKC);
    }

    private static BigDecimal number(String text) {
        try {
            return Numbers.parse(text);
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + text + "' is not a number, such as 0.5 or 1e6");
        }
    }
}
