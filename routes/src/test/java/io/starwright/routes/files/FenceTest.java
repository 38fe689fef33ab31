package io.starwright.routes.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FenceTest {
  @TempDir Path folder;

  @Test
  void aProcessThatIsShutOutChangesNothingEvenHalfwayThroughAWrite() {
    Path state = folder.resolve("state");
    Path kept = state.resolve("loads/1");
    Path exported = folder.resolve("export/manifest");
    try (Fence fence = new Fence(state, 7)) {
      fence.watch(List.of(exported.getParent()));
      Disk.write(kept, "kept");
      Disk.write(exported, "exported");

      assertThatThrownBy(() -> Disk.write(kept, out -> fence.shutOutAllBut(Set::of)))
          .isInstanceOf(UncheckedIOException.class);

      Path own = fence.ownFolder().resolve("work/file");
      Disk.write(own, "stale");
      List<Runnable> changes =
          List.of(
              () -> Disk.writeSecret(kept, "stale"),
              () -> Disk.copy(own, kept),
              () -> Disk.move(own, kept),
              () -> Disk.move(kept, own),
              () -> Disk.delete(kept.getParent()),
              () -> Disk.delete(exported));
      changes.forEach(
          change -> assertThatThrownBy(change::run).isInstanceOf(UncheckedIOException.class));
    }
    assertThat(kept).hasContent("kept");
    assertThat(exported).hasContent("exported");
    assertThat(state.resolve("nodes")).isEmptyDirectory();
  }
}
