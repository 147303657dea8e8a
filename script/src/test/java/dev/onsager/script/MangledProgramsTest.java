package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.program.InvalidProgramException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;

/** Whatever the text, it builds, or is refused with a place inside it; any other exception fails. */
class MangledProgramsTest {
    private static final Pattern PIECE = Pattern.compile("\\w+|\\*\\*|\\s|.");
    private static final List<String> STRAYS = List.of(
            ("( ) [ ] , : ; = \" ''' \\ \n \t # . .T @ ** // % - < == += _ 0 -1 0.5 1e300 1e-300 None [] () lambda def if else "
                            + "for in is not and return break β − \u00A0 \uD835 \uFEFF")
                    .split(" "));

    @Provide
    Arbitrary<String> examples() {
        return Arbitraries.of(Examples.names()).map(name -> Examples.load(name).text());
    }

    @Property(tries = 4000, seed = "1")
    void mangledExamples(
            @ForAll("examples") String text, @ForAll @IntRange(min = 1, max = 4) int edits, @ForAll Random random) {
        List<String> pieces = new ArrayList<>(
                PIECE.matcher(text).results().map(MatchResult::group).toList());
        for (int edit = 0; edit < edits; edit++) {
            int at = random.nextInt(pieces.size());
            switch (random.nextInt(5)) {
                case 0 -> pieces.remove(at);
                case 1 -> pieces.add(at, any(STRAYS, random));
                case 2 -> pieces.set(at, any(STRAYS, random));
                case 3 -> pieces.set(at, any(pieces, random));
                default -> pieces.subList(at + 1, pieces.size()).clear();
            }
            pieces.add("\n");
        }
        boolean builds = buildsOrIsRefused(String.join("", pieces));
        Statistics.label("builds").collect(builds).coverage(seen -> {
            seen.check(true).percentage(share -> share > 5);
            seen.check(false).percentage(share -> share > 30);
        });
    }

    @Property(tries = 6000, seed = "2")
    void anyFunctionOrOperatorOnAnyValues(@ForAll Random random) {
        List<String> values =
                List.of("0 -1 2 0.5 1e300 None 'a' [] [x,s] (1,2) range(2) x y s A X X.T (A+A) tanh sort f".split(" "));
        List<String> operators = List.of("+ - * / // % ** @ < == and is".split(" "));
        List<String> arguments = new ArrayList<>();
        for (int count = random.nextInt(4); count > 0; count--) {
            arguments.add(any(values, random));
        }
        String expression = random.nextBoolean()
                ? any(Builtin.names().stream().sorted().toList(), random) + "(" + String.join(", ", arguments) + ")"
                : any(values, random) + " " + any(operators, random) + " " + any(values, random);
        buildsOrIsRefused(
                "x, y, A, X = normal(2), ones(3), goe(2), gaussian(3, 2)\ns = mean(x)\nf = lambda w: w**2\nr = "
                        + expression);
    }

    @Property(tries = 1000, seed = "3")
    void anyCharacters(@ForAll String text) {
        buildsOrIsRefused(text);
    }

    private static boolean buildsOrIsRefused(String text) {
        InvalidProgramException mistake = Programs.mistake(text);
        if (mistake != null) {
            assertThat(mistake.origin().line())
                    .as(text)
                    .isBetween(1, (int) text.lines().count() + 1);
            assertThat(mistake.origin().column()).as(text).isPositive();
        }
        return mistake == null;
    }

    private static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
