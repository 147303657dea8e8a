package dev.onsager.engine;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.conditions.ArchConditions.have;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noCodeUnits;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.onsager.engine");
    private static final List<String> EXPORTED =
            List.of("dev.onsager.engine", "dev.onsager.engine.program", "dev.onsager.engine.result");

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching("dev.onsager.(**)").should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void thePublicApiNamesOnlyExportedTypes() {
        noCodeUnits()
                .that()
                .arePublic()
                .and()
                .areDeclaredInClassesThat()
                .arePublic()
                .and()
                .areDeclaredInClassesThat()
                .resideInAnyPackage(EXPORTED.toArray(String[]::new))
                .should(have(describe("an unexported type in its signature", ArchitectureTest::namesUnexportedType)))
                .check(ENGINE);
    }

    private static boolean namesUnexportedType(JavaCodeUnit unit) {
        return unit.getAllInvolvedRawTypes().stream()
                .anyMatch(type -> type.getPackageName().startsWith("dev.onsager.engine")
                        && !EXPORTED.contains(type.getPackageName()));
    }
}
