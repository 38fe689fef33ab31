package io.starwright.routes.files;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.IORunnable;

/** What is different about files on Windows. */
final class Windows {
  static final boolean IS_HERE = File.separatorChar == '\\';

  private static final int ATTEMPTS = 40;
  private static final Duration PAUSE = Duration.ofMillis(50);

  private Windows() {}

  /**
   * Moves or deletes a file. That fails for as long as any reader has it open, and a virus scanner
   * opens each new one.
   */
  static void patiently(IORunnable change) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        change.run();
        return;
      } catch (FileSystemException e) {
        if (!IS_HERE || attempt == ATTEMPTS || e instanceof NoSuchFileException) {
          throw e;
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  static boolean hasWriter(Path file) throws IOException {
    try (FileChannel _ =
        FileChannel.open(file, StandardOpenOption.READ, Disk.extendedOption("NOSHARE_WRITE"))) {
      return false;
    } catch (AccessDeniedException | NoSuchFileException e) {
      throw e;
    } catch (FileSystemException sharingViolation) {
      return true;
    }
  }

  /** Leaves a folder, and all that is made in it, to its owner. */
  static void keepToItself(Path folder) throws IOException {
    if (Files.getFileStore(folder).supportsFileAttributeView(AclFileAttributeView.class)) {
      AclFileAttributeView rights = Files.getFileAttributeView(folder, AclFileAttributeView.class);
      rights.setAcl(
          List.of(
              AclEntry.newBuilder()
                  .setType(AclEntryType.ALLOW)
                  .setPrincipal(rights.getOwner())
                  .setPermissions(AclEntryPermission.values())
                  .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                  .build()));
    }
  }
}
