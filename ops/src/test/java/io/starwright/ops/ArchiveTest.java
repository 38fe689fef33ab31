package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.ops.throwaway.Pen;
import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The archive that the build has made, as a user with no home and no special rights has it. */
@Tag("archive")
class ArchiveTest {
  private static final String SESSION =
"""
set -eu
mkdir 'my programs' bin
tar -xzf archive.tar.gz -C 'my programs'
ln -s "$PWD/my programs"/starwright-*/bin/starwright bin/
chmod -R a-w 'my programs'
trap "chmod -R u+w '$PWD/my programs'" EXIT
export PATH="$PWD/bin:$PATH" STARWRIGHT_CACHE=/proc/none
JAVA_HOME=/proc/none starwright --version || echo "status $?"
starwright demo --no-serve
starwright doctor --project starwright-demo
source <(starwright completion)
COMP_WORDS=(starwright run --as) COMP_CWORD=2 COMP_LINE='starwright run --as'
set +eu
_complete_starwright
echo "completed to ${COMPREPLY[*]}"
""";

  @Test
  void runsTheDemoFromAFolderThatItCannotWrite() throws IOException {
    try (Pen pen = new Pen("archive")) {
      Files.copy(Path.of(System.getProperty("archive")), pen.folder().resolve("archive.tar.gz"));
      pen.shedRoot();
      pen.run("session", List.of("bash", "-c", SESSION));
      assertThat(Disk.text(pen.folder().resolve("session.log")))
          .contains(
              "needs Java 25 or newer",
              "status 2",
              "Load 4 of corner-grocer",
              "No fault was found.",
              "completed to --as-of");

      Path home = Disk.list(pen.folder().resolve("my programs")).getFirst();
      assertThat(
              Stream.of("README.md", "docs/tutorial.md", "examples/starwright.service")
                  .map(home::resolve))
          .allMatch(Files::isRegularFile);
      assertThat(Disk.text(home.resolve("bin/starwright.cmd"))).startsWith("@echo off\r\n");
      String notices = Disk.text(home.resolve("THIRD-PARTY.txt"));
      assertThat(
              Disk.list(home.resolve("lib")).stream()
                  .map(jar -> jar.getFileName().toString())
                  .filter(jar -> !jar.startsWith("starwright-")))
          .hasSizeGreaterThan(100)
          .allSatisfy(
              jar -> assertThat(notices).contains(":" + jar.replaceFirst("-\\d.*", "") + " "));
    }
  }
}
