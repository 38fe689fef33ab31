package io.starwright.ops;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Sql;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.starwright");

  @ParameterizedTest
  @CsvSource({
    "config, java.sql.. org.duckdb.. io.starwright.warehouse.. io.starwright.routes.."
        + " io.starwright.workflows.. io.starwright.ops..",
    "warehouse, org.apache.camel.. org.flowable.. io.starwright.routes.. io.starwright.workflows.."
        + " io.starwright.ops..",
    "routes, org.duckdb.. org.flowable.. io.starwright.workflows.. io.starwright.ops..",
    "workflows, java.sql.. org.duckdb.. io.starwright.ops..",
    "ops.cli, java.sql.. org.duckdb.. org.flowable.. org.apache.camel.."
  })
  void aModuleKnowsNothingOf(String module, String strangers) {
    noClasses()
        .that()
        .resideInAPackage("io.starwright." + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(strangers.split(" ", -1))
        .check(CLASSES);
  }

  @Test
  void onlyTheWarehouseWritesSql() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.starwright.warehouse..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Sql.class, DuckDb.class)
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.starwright.(**)").should().beFreeOfCycles().check(CLASSES);
  }
}
