package io.starwright.ops.cli;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** Hands a command to the server that has its project, and shows what that prints. */
final class Forwarding {
  private Forwarding() {}

  /** The command's exit status; empty if no server runs. */
  static OptionalInt attempt(Path stateFolder, Terminal terminal, List<String> arguments) {
    List<String> address = Disk.lines(Wire.addressFile(stateFolder));
    if (address.size() != 3 || !isAlive(address.get(0))) {
      return OptionalInt.empty();
    }
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(
              InetAddress.getLoopbackAddress(), Integer.parseInt(address.get(1))));
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      Wire.write(out, address.get(2));
      Wire.write(out, terminal.directory().toAbsolutePath().toString());
      out.writeBoolean(terminal.isWatched());
      Wire.writeAll(
          out,
          terminal.environment().entrySet().stream()
              .map(variable -> variable.getKey() + "=" + variable.getValue())
              .toList());
      Wire.writeAll(out, arguments);
      out.flush();
      terminal.onInterrupt(() -> interrupt(socket));
      return OptionalInt.of(
          relay(new DataInputStream(new BufferedInputStream(socket.getInputStream())), terminal));
    } catch (IOException e) {
      throw new LoadFailure(
          "The project's server stopped before the command had ended. See what was done with:"
              + " starwright status",
          e);
    }
  }

  /**
   * The system reckons a process's start from its own, and may be a second out from one time to the
   * next.
   */
  private static boolean isAlive(String identity) {
    String[] words = identity.split(" ", -1);
    return identity.matches("\\d{1,18} \\d{1,18}")
        && ProcessHandle.of(Long.parseLong(words[0]))
            .filter(process ->
                Math.abs(
                        Long.parseLong(Wire.identity(process).split(" ", -1)[1])
                            - Long.parseLong(words[1]))
                    <= 2)
            .isPresent();
  }

  private static int relay(DataInputStream in, Terminal terminal) throws IOException {
    for (int mark = in.readByte(); mark != Wire.EXIT; mark = in.readByte()) {
      PrintWriter stream = mark == Wire.OUT ? terminal.out() : terminal.err();
      stream.print(Wire.read(in));
      stream.flush();
    }
    return in.readInt();
  }

  private static void interrupt(Socket socket) {
    try {
      socket.getOutputStream().write(Wire.INTERRUPT);
    } catch (IOException alreadyOver) {
      // There is nothing left to interrupt.
    }
  }
}
