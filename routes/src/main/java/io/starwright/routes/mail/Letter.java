package io.starwright.routes.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Project;
import jakarta.activation.DataHandler;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.util.ByteArrayDataSource;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A message to the people who look after a project.
 *
 * @param name tells it from the project's other messages
 * @param attachments the text of CSV files, by name
 */
public record Letter(
    MailSettings.Audience audience,
    String name,
    String subject,
    String body,
    Map<String, String> attachments) {
  private static final MailSettings NOBODY =
      new MailSettings(
          "localhost",
          25,
          MailSettings.Tls.NONE,
          null,
          null,
          "starwright@localhost",
          List.of("operator@localhost"),
          Map.of());

  /** Without a sender's address, the mail library would look this machine's name up. */
  static Session session(String from) {
    Properties settings = new Properties();
    settings.setProperty("mail.from", from);
    return Session.getInstance(settings);
  }

  public boolean hasReaders(Project project) {
    return !requireNonNullElse(project.mail(), NOBODY).recipients(audience).isEmpty();
  }

  void writeTo(OutputStream out, @Nullable MailSettings given) throws IOException {
    MailSettings settings = requireNonNullElse(given, NOBODY);
    try {
      InternetAddress from = address(settings.from());
      MimeMessage message = new MimeMessage(session(from.getAddress()));
      message.setFrom(from);
      for (String recipient : settings.recipients(audience)) {
        message.addRecipient(Message.RecipientType.TO, address(recipient));
      }
      message.setSubject(subject.replaceAll("[\\p{Cntrl}\\s]+", " "), UTF_8.name());
      message.setHeader(
          "Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC)));
      message.setHeader("Auto-Submitted", "auto-generated");
      MimeBodyPart text = new MimeBodyPart();
      text.setText(body, UTF_8.name());
      MimeMultipart parts = new MimeMultipart(text);
      for (Map.Entry<String, String> attachment : attachments.entrySet()) {
        MimeBodyPart file = new MimeBodyPart();
        file.setDataHandler(
            new DataHandler(
                new ByteArrayDataSource(
                    attachment.getValue().getBytes(UTF_8), "text/csv; charset=UTF-8")));
        file.setFileName(attachment.getKey());
        parts.addBodyPart(file);
      }
      message.setContent(parts);
      message.writeTo(out);
    } catch (MessagingException e) {
      throw new IOException(e);
    }
  }

  private static InternetAddress address(String text) throws IOException {
    int bracket = text.indexOf('<');
    return bracket < 0
        ? new InternetAddress(text, null, UTF_8.name())
        : new InternetAddress(
            text.substring(bracket + 1, text.length() - 1),
            text.substring(0, bracket).strip().replace("\"", ""),
            UTF_8.name());
  }
}
