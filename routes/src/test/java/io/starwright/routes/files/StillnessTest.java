package io.starwright.routes.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StillnessTest {

  @TempDir Path folder;

  @Test
  void waitsUntilAFreshFileHasBeenLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("fresh.csv"), "a");
    assertThat(new Stillness().await(file, Duration.ofMillis(300))).isTrue();
    assertThat(Files.getLastModifiedTime(file).toInstant().plusMillis(300)).isBefore(Instant.now());
  }

  @Test
  void givesUpOnAFileThatCannotSettleInTime() throws IOException {
    assertThat(
            new Stillness()
                .await(Files.writeString(folder.resolve("fresh.csv"), "a"), Duration.ofMinutes(10)))
        .isFalse();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void seesAWriterThatHasStalled() throws IOException {
    Path file = folder.resolve("upload.csv");
    try (OutputStream upload = Files.newOutputStream(file)) {
      upload.write('a');
      Disk.backdate(file, Duration.ofMinutes(1));
      assertThat(new Stillness().isOpenForWriting(file)).isTrue();
    }
    assertThat(new Stillness().isOpenForWriting(file)).isFalse();
  }
}
