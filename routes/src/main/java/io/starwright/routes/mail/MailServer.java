package io.starwright.routes.mail;

import io.starwright.config.model.MailSettings;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.component.mail.MailComponent;
import org.apache.camel.component.mail.MailConfiguration;
import org.apache.camel.component.mail.MailEndpoint;

/** The way to a project's SMTP server. */
public final class MailServer {
  private static final int PATIENCE_MILLIS = 10_000;

  private MailServer() {}

  /** Connects and signs in, and sends nothing. */
  public static void greet(MailSettings settings) throws IOException, GeneralSecurityException {
    MailSettings.Login login = settings.login();
    Properties options = options(settings);
    options.put("mail.smtp.timeout", String.valueOf(PATIENCE_MILLIS));
    try (Transport server = Session.getInstance(options).getTransport("smtp")) {
      server.connect(
          settings.host(),
          settings.port(),
          login == null ? null : login.user(),
          login == null ? null : login.password());
    } catch (MessagingException e) {
      throw new LoadFailure(
          settings.host()
              + ":"
              + settings.port()
              + " cannot be used: "
              + (e.getCause() == null
                  ? String.valueOf(e.getMessage()).strip()
                  : Failures.describe(e)),
          e);
    }
  }

  private static Properties options(MailSettings settings)
      throws IOException, GeneralSecurityException {
    Properties options = new Properties();
    options.put("mail.smtp.connectiontimeout", String.valueOf(PATIENCE_MILLIS));
    // A server may scan a message before it confirms, and one that is not confirmed is sent again.
    options.put("mail.smtp.timeout", "120000");
    // One address that has gone must not keep the others from hearing.
    options.put("mail.smtp.sendpartial", "true");
    options.put("mail.smtp.writetimeout", "60000");
    options.put("mail.smtp.ssl.checkserveridentity", "true");
    options.put(
        "mail.smtp.ssl.enable", String.valueOf(settings.tls() == MailSettings.Tls.IMPLICIT));
    // Where STARTTLS is only enabled, whoever strips it from the server's answer gets the password.
    options.put(
        "mail.smtp.starttls.enable", String.valueOf(settings.tls() == MailSettings.Tls.STARTTLS));
    options.put(
        "mail.smtp.starttls.required", String.valueOf(settings.tls() == MailSettings.Tls.STARTTLS));
    if (settings.certificate() != null) {
      options.put(
          "mail.smtp.ssl.socketFactory", trusting(settings.certificate()).getSocketFactory());
      options.put("mail.smtp.socketFactory.fallback", "false");
    }
    return options;
  }

  /**
   * Its endpoint. That is built from objects, as a password may hold anything that has a meaning in
   * a URI.
   */
  public static Endpoint endpoint(CamelContext context, MailSettings settings)
      throws IOException, GeneralSecurityException {
    MailConfiguration configuration = new MailConfiguration(context);
    configuration.configureProtocol("smtp");
    configuration.setHost(settings.host());
    configuration.setPort(settings.port());
    configuration.setConnectionTimeout(PATIENCE_MILLIS);
    configuration.setAdditionalJavaMailProperties(options(settings));
    MailSettings.Login login = settings.login();
    if (login != null) {
      configuration.setUsername(login.user());
      configuration.setPassword(login.password());
    }
    return new MailEndpoint(
        "smtp://" + settings.host() + ":" + settings.port(),
        context.getComponent("smtp", MailComponent.class),
        configuration);
  }

  private static SSLContext trusting(Path file) throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream in = Files.newInputStream(file)) {
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry("certificate-" + trusted.size(), certificate);
      }
    }
    TrustManagerFactory managers =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return context;
  }
}
