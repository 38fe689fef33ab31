package io.starwright.ops.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.routes.files.Disk;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What a command and a server say to each other: texts, each after its length, and marks that say
 * whose they are.
 */
public final class Wire {
  static final int OUT = 1;
  static final int ERR = 2;
  static final int EXIT = 3;
  static final int INTERRUPT = 4;
  private static final int LONGEST_TEXT = 1 << 20;

  private Wire() {}

  /**
   * The file in which a server names its process, its port and its secret. Only the project's owner
   * can read it.
   */
  static Path addressFile(Path stateFolder) {
    return stateFolder.resolve("server");
  }

  /** Tells commands where this process listens. */
  public static void post(Path stateFolder, int port, String secret) {
    Disk.writeSecret(
        addressFile(stateFolder),
        identity(ProcessHandle.current()) + "\n" + port + "\n" + secret + "\n");
  }

  /** Tells a process from a later one with the same id, which could be anybody's. */
  static String identity(ProcessHandle process) {
    return process.pid()
        + " "
        + process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
  }

  static void write(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static String read(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > LONGEST_TEXT) {
      throw new IOException("Not a Starwright command");
    }
    return new String(in.readNBytes(length), UTF_8);
  }

  static void writeAll(DataOutputStream out, List<String> texts) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      write(out, text);
    }
  }

  static List<String> readAll(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(read(in));
    }
    return texts;
  }
}
