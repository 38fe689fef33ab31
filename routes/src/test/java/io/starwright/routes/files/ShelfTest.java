package io.starwright.routes.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.reading.ProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShelfTest {

  @TempDir Path folder;

  private SourceTable table() {
    return SourceTable.standalone(folder, "t.csv", ZoneOffset.UTC);
  }

  private Shelf shelf() throws IOException {
    Files.writeString(folder.resolve(Project.FILE_NAME), "name: t\nsources: {}");
    return Shelf.of(new ProjectReader(Map.of(), (project, problems) -> {}).read(folder));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10, 16 << 20, (20 << 20) + 123})
  void keepsAnExactCopyOfAnySize(int bytes) throws IOException {
    byte[] content = new byte[bytes];
    new Random(1).nextBytes(content);
    Path source = Files.write(folder.resolve("t.csv"), content);
    Shelf shelf = shelf();
    SourceFile file = shelf.identify(table(), "t.csv").orElseThrow();
    shelf.keep(table(), file);
    shelf.finishCopies();
    assertThat(shelf.readablePathOf(file)).isNotEqualTo(source);
    assertThat(Files.mismatch(source, shelf.readablePathOf(file))).isEqualTo(-1);
  }

  @Test
  void distrustsAFileThatChangesWhileItIsRead() throws IOException {
    Path source = Files.writeString(folder.resolve("t.csv"), "a\n1\n");
    Shelf shelf = shelf();
    SourceFile file = shelf.identify(table(), "t.csv").orElseThrow();
    Files.writeString(source, "2\n", StandardOpenOption.APPEND);
    shelf.keep(table(), file);
    assertThatThrownBy(shelf::finishCopies)
        .hasMessageContaining("t.csv changed while it was being read");
    assertThat(shelf.has(file)).isFalse();
  }
}
