package io.starwright.routes.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import jakarta.activation.DataHandler;
import jakarta.mail.Address;
import jakarta.mail.BodyPart;
import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.util.ByteArrayDataSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where messages lie on disk. Without a mail server they stay in {@code outbox}. With one, each
 * waits in {@code unsent} until the server has taken it, so that a server that is down loses none.
 */
public final class Mailbox {

  private static final DateTimeFormatter SORTABLE =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Project project;
  private final Path outbox;
  private final Path unsent;

  public Mailbox(Project project) {
    this.project = project;
    this.outbox = project.stateFolder().resolve("outbox");
    this.unsent = project.stateFolder().resolve("unsent");
  }

  /** Writes a message to disk, and returns its file. */
  public Path post(Letter letter) {
    sweep();
    Path file =
        (project.mail() == null ? outbox : unsent)
            .resolve(SORTABLE.format(Instant.now()) + "-" + letter.name() + ".eml");
    Disk.write(file, out -> letter.writeTo(out, project.mail()));
    return file;
  }

  /** A message that a kill cut short is written again, so what is left of it can go. */
  private void sweep() {
    Stream.of(outbox, unsent).forEach(Disk::deletePartialFiles);
  }

  /** The messages that the server has yet to take, oldest first. */
  public List<Path> unsent() {
    return messagesIn(unsent);
  }

  private static List<Path> messagesIn(Path folder) {
    return Disk.list(folder).stream()
        .filter(file -> file.getFileName().toString().endsWith(".eml"))
        .toList();
  }

  public static MimeMessage read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new MimeMessage(Letter.session("starwright@localhost"), in);
    } catch (IOException | MessagingException e) {
      throw new LoadFailure(file + " cannot be read as a message: " + e.getMessage(), e);
    }
  }

  /**
   * After some of its readers have got a message: keeps it for those who may yet, if there are any.
   */
  public static void keepOnlyFor(Path file, List<Address> readers) {
    if (readers.isEmpty()) {
      Disk.delete(file);
      return;
    }
    MimeMessage message = read(file);
    Disk.write(
        file,
        out -> {
          try {
            message.setRecipients(MimeMessage.RecipientType.TO, readers.toArray(Address[]::new));
            message.writeTo(out);
          } catch (MessagingException e) {
            throw new IOException(e);
          }
        });
  }

  /** Blots some texts out of every message on disk. */
  public void erase(Set<String> texts) {
    sweep();
    for (Path file : Stream.concat(messagesIn(outbox).stream(), unsent().stream()).toList()) {
      MimeMessage message = read(file);
      Disk.write(
          file,
          out -> {
            try {
              message.setSubject(blot(message.getSubject(), texts), UTF_8.name());
              Multipart parts = (Multipart) message.getContent();
              for (int i = 0; i < parts.getCount(); i++) {
                BodyPart part = parts.getBodyPart(i);
                String type = part.getContentType();
                byte[] content =
                    blot(new String(part.getInputStream().readAllBytes(), UTF_8), texts)
                        .getBytes(UTF_8);
                part.setDataHandler(new DataHandler(new ByteArrayDataSource(content, type)));
              }
              message.setContent(parts);
              message.saveChanges();
              message.writeTo(out);
            } catch (MessagingException e) {
              throw new IOException(e);
            }
          });
    }
  }

  private static String blot(String text, Set<String> texts) {
    return texts.stream().reduce(text, (result, secret) -> result.replace(secret, "(forgotten)"));
  }
}
