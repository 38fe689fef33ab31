package io.starwright.routes.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import io.starwright.config.model.Link;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.FilePattern;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A folder on an SFTP server whose key is known. It connects when it is first asked, and again
 * after a failure.
 */
final class SftpFolder implements AutoCloseable {
  private static final Duration LONGEST_SETTLE = Duration.ofSeconds(5);

  /**
   * The protocol gives times to the second, so a file that is this new can change again without its
   * stamp showing it.
   */
  private static final Duration STAMP_RESOLUTION = Duration.ofSeconds(2);

  private static final int DEEPEST = 32;

  /** A server that takes its zone's time for UTC is out by up to 14 hours. */
  private static final Duration CLOCK_DOUBT = Duration.ofHours(15);

  private interface Call<T> {
    T on(ChannelSftp channel) throws SftpException, IOException;
  }

  private final Place.Sftp place;
  private final Retries retries;
  private final URI address;
  private @Nullable Session session;
  private @Nullable ChannelSftp channel;

  SftpFolder(Place.Sftp place, Retries retries) {
    this.place = place;
    this.retries = retries;
    this.address = URI.create(place.link().url().replace(" ", "%20"));
  }

  List<Offer> offers(SourceTable table) {
    FilePattern pattern = FilePattern.of(table.file());
    Map<String, SftpATTRS> files = retries.run(() -> call(sftp -> list(sftp, pattern)));
    Predicate<SftpATTRS> isNew =
        file ->
            !table.delivery().settle().isZero()
                && ageOf(file).compareTo(table.delivery().settle()) < 0;
    // The server's clock may be wrong, so a file that may be new is watched for a while.
    Map<String, SftpATTRS> later = files;
    if (files.values().stream().anyMatch(file -> ageOf(file).compareTo(CLOCK_DOUBT) < 0)
        && !table.delivery().settle().isZero()
        && table.delivery().settle().compareTo(LONGEST_SETTLE) <= 0) {
      LockSupport.parkNanos(table.delivery().settle().toNanos());
      later = retries.run(() -> call(sftp -> list(sftp, pattern)));
    }
    List<Offer> offers = new ArrayList<>();
    for (Map.Entry<String, SftpATTRS> file : files.entrySet()) {
      String name = file.getKey();
      String stamp = stampOf(file.getValue());
      boolean isStill =
          !isNew.test(file.getValue())
              || table.delivery().settle().compareTo(LONGEST_SETTLE) <= 0
              || ageOf(file.getValue()).isNegative();
      offers.add(
          isStill && later.containsKey(name) && stamp.equals(stampOf(later.get(name)))
              ? new Offer(
                  name,
                  Optional.of(stamp)
                      .filter(known -> ageOf(file.getValue()).compareTo(STAMP_RESOLUTION) > 0),
                  path -> retries.run(() -> call(sftp -> download(sftp, name, stamp, path))))
              : Offer.unfinished(name));
    }
    return offers;
  }

  private static Duration ageOf(SftpATTRS file) {
    return Duration.between(
        Instant.ofEpochSecond(Integer.toUnsignedLong(file.getMTime())), Instant.now());
  }

  private static String stampOf(SftpATTRS file) {
    return file.getSize() + " " + file.getMTime();
  }

  /** JSch takes a path as a pattern. */
  private String pathOf(String name) {
    return ((address.getPath().isEmpty()
                ? "."
                : address.getPath().replaceFirst("^/~", ".").replaceFirst("/$", ""))
            + "/"
            + name)
        .replaceAll("[*?\\\\]", "\\\\$0");
  }

  private Map<String, SftpATTRS> list(ChannelSftp sftp, FilePattern pattern) throws SftpException {
    Map<String, SftpATTRS> files = new TreeMap<>();
    try {
      sftp.stat(pathOf(pattern.prefix()));
    } catch (SftpException e) {
      if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
        return files;
      }
      throw e;
    }
    list(sftp, pattern, "", Math.min(pattern.depth(), DEEPEST), files);
    return files;
  }

  private void list(
      ChannelSftp sftp, FilePattern pattern, String folder, int depth, Map<String, SftpATTRS> files)
      throws SftpException {
    for (ChannelSftp.LsEntry entry : sftp.ls(pathOf(pattern.prefix() + folder))) {
      String name = folder + entry.getFilename();
      if (entry.getAttrs().isDir()) {
        if (depth > 1 && !entry.getFilename().startsWith(".")) {
          list(sftp, pattern, name + "/", depth - 1, files);
        }
      } else if (pattern.matches(name)) {
        files.put(
            pattern.prefix() + name,
            entry.getAttrs().isLink()
                ? sftp.stat(pathOf(pattern.prefix() + name))
                : entry.getAttrs());
      }
    }
  }

  private Path download(ChannelSftp sftp, String name, String stamp, Path to)
      throws SftpException, IOException {
    try (OutputStream out = Files.newOutputStream(to)) {
      sftp.get(pathOf(name), out);
    }
    SftpATTRS after = sftp.stat(pathOf(name));
    if (!stamp.equals(stampOf(after)) || Files.size(to) != after.getSize()) {
      throw new LoadFailure(name + " changed while it was being read. Run the load again.");
    }
    return to;
  }

  private <T> T call(Call<T> call) throws IOException {
    try {
      return call.on(connected());
    } catch (SftpException e) {
      close();
      if (e.id == ChannelSftp.SSH_FX_PERMISSION_DENIED || e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
        throw retries.refusal(String.valueOf(e.getMessage()));
      }
      throw new IOException(Failures.describe(e), e);
    } catch (JSchHostKeyException e) {
      close();
      throw retries.refusal(
          "its host key is not the one that "
              + (place.hostKey() == null ? place.knownHosts() + " lists" : "host_key gives")
              + ". Ask its keeper for the public key, and give that as host_key");
    } catch (JSchException e) {
      close();
      if (e.getCause() instanceof IOException
          || String.valueOf(e.getMessage()).matches("(?i).*(timeout|closed).*")) {
        throw new IOException(e.getMessage(), e);
      }
      throw retries.refusal(
          String.valueOf(e.getMessage()).startsWith("Auth ")
              ? "the server has refused the user, the password or the private key"
              : String.valueOf(e.getMessage()));
    }
  }

  private ChannelSftp connected() throws JSchException {
    if (channel == null) {
      JSch ssh = new JSch();
      Link link = place.link();
      int port = address.getPort() < 0 ? 22 : address.getPort();
      Session opening = ssh.getSession(link.user(), address.getHost(), port);
      session = opening;
      trust(ssh, port == 22 ? address.getHost() : "[" + address.getHost() + "]:" + port);
      byte[] password = link.password() == null ? null : link.password().getBytes(UTF_8);
      if (place.privateKey() != null) {
        ssh.addIdentity(place.privateKey().toString(), password);
      } else {
        opening.setPassword(password);
      }
      opening.setConfig("StrictHostKeyChecking", "yes");
      opening.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
      opening.setDaemonThread(true);
      opening.setTimeout((int) Math.min(Integer.MAX_VALUE, link.timeout().toMillis()));
      opening.setServerAliveCountMax(0);
      opening.connect();
      ChannelSftp opened = (ChannelSftp) opening.openChannel("sftp");
      opened.connect();
      channel = opened;
    }
    return channel;
  }

  private void trust(JSch ssh, String host) throws JSchException {
    if (place.hostKey() != null) {
      ssh.setKnownHosts(new ByteArrayInputStream((host + " " + place.hostKey()).getBytes(UTF_8)));
    } else if (Files.exists(place.knownHosts())) {
      ssh.setKnownHosts(place.knownHosts().toString());
    }
  }

  @Override
  public void close() {
    channel = null;
    if (session != null) {
      session.disconnect();
    }
  }
}
