package io.starwright.config.reading;

import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Cron;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Operations;
import io.starwright.config.model.Schedule;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the settings for running a project. */
final class OperationsReader {
  private final Path folder;
  private final ZoneId zone;
  private final Problems problems;

  OperationsReader(Path folder, ZoneId zone, Problems problems) {
    this.folder = folder;
    this.zone = zone;
    this.problems = problems;
  }

  Operations read(
      Entry root, WarehouseSettings warehouse, List<Dimension> dimensions, List<Fact> facts) {
    Map<String, String> tables = new LinkedHashMap<>();
    // A table whose declaration is broken has been reported, and is still known by its name.
    Stream.of("dimensions", "facts", "bridges")
        .flatMap(kind -> root.get(kind).children().stream())
        .forEach(entry -> tables.put(entry.name(), entry.name()));
    dimensions.forEach(dimension ->
        List.of(dimension.name(), dimension.table())
            .forEach(name -> tables.put(name, dimension.table())));
    facts.forEach(
        fact -> List.of(fact.name(), fact.table()).forEach(name -> tables.put(name, fact.table())));
    Entry workflow = root.get("workflow");
    return new Operations(
        new Catalog<>("schedule", root.get("schedules"), problems, entry -> schedule(entry, tables))
            .all(),
        console(root.get("console")),
        period(root.get("tasks").get("remind_every"), Duration.ofDays(1)),
        period(root.get("tasks").get("escalate_after"), Duration.ofDays(3)),
        workflow.get("bpmn").text().map(folder::resolve).orElse(null),
        workflow.get("routes").texts().stream().map(folder::resolve).toList(),
        ClusterReader.read(root.get("cluster"), warehouse, problems));
  }

  private Duration period(Entry entry, Duration fallback) {
    return period(entry, fallback, problems);
  }

  static Duration period(Entry entry, Duration fallback, Problems problems) {
    if (entry.duration().filter(Duration::isZero).isPresent()) {
      problems.add(entry.line(), "'" + entry.name() + "' cannot be zero", "give it 1s or more");
    }
    return entry.duration().orElse(fallback);
  }

  private Optional<Schedule> schedule(Entry entry, Map<String, String> known) {
    ZoneId own = Sources.zone(entry.get("timezone"), zone, problems);
    Set<String> tables = new HashSet<>();
    for (String name : entry.get("tables").texts()) {
      if (!known.containsKey(name)) {
        problems.unknown(entry.get("tables").line(), "dimension or fact", name, known.keySet());
      }
      tables.add(known.getOrDefault(name, name));
    }
    boolean timed = entry.get("cron").isWritten();
    if (timed == entry.get("when").isWritten() && !entry.isMalformed()) {
      problems.add(
          entry.line(),
          "the schedule '" + entry.name() + "' needs either 'cron' or 'when'",
          "write cron: \"0 6 * * *\", or when: files_arrive");
      return Optional.empty();
    }
    Optional<Schedule.Trigger> trigger =
        timed
            ? cron(entry.get("cron"), own).map(Schedule.Trigger.Timed::new)
            : Optional.of(
                new Schedule.Trigger.Arrival(period(entry.get("poll"), Duration.ofSeconds(5))));
    Schedule.Deadline deadline = deadline(entry.get("deadline"));
    if (!timed && deadline instanceof Schedule.Deadline.Within) {
      problems.add(
          entry.get("deadline").line(),
          "files arrive at no set time that a period could count from",
          "give a time of day, such as deadline: \"07:00\"");
    }
    return trigger.map(
        found -> new Schedule(entry.name(), found, own, Set.copyOf(tables), deadline));
  }

  private Schedule.@Nullable Deadline deadline(Entry entry) {
    String text = entry.text().orElse("");
    if (text.contains(":")) {
      return new Schedule.Deadline.By(LocalTime.parse(text.length() == 4 ? "0" + text : text));
    }
    return text.isEmpty() ? null : new Schedule.Deadline.Within(period(entry, Duration.ZERO));
  }

  private Optional<Cron> cron(Entry entry, ZoneId own) {
    Optional<Cron> cron = entry.text().map(text -> new Cron(text, own));
    try {
      if (cron.isPresent() && cron.get().next(Instant.EPOCH).isEmpty()) {
        problems.add(
            entry.line(),
            "'" + cron.get().text() + "' never comes",
            "name a day that the month has");
      }
      return cron;
    } catch (IllegalArgumentException e) {
      problems.add(
          entry.line(),
          "'" + cron.orElseThrow().text() + "' is no cron expression: " + e.getMessage(),
          "write minute, hour, day, month and weekday, such as \"30 6 * * MON-FRI\"");
      return Optional.empty();
    }
  }

  private ConsoleSettings console(Entry entry) {
    String host = entry.get("host").text().orElse("127.0.0.1");
    if (!ConsoleSettings.isLoopback(host) && !entry.get("url").isWritten()) {
      problems.add(
          entry.get("host").line(),
          "a console that other machines can reach must know its address",
          "add 'url', with the https address of the proxy in front of it");
    }
    Optional<URI> url =
        entry.get("url").text().map(text -> URI.create(text.replaceFirst("/$", "")));
    if (url.filter(address -> address.getHost() == null || !address.getPath().isEmpty())
        .isPresent()) {
      problems.add(
          entry.get("url").line(),
          "the console needs a host name of its own",
          "give an address with no path, such as https://dw.example.com");
    }
    return new ConsoleSettings(
        host,
        entry.get("port").text().map(Integer::parseInt).orElse(8477),
        url.orElse(null),
        oidc(entry.get("oidc")));
  }

  private ConsoleSettings.@Nullable Oidc oidc(Entry entry) {
    if (entry.get("issuer").text().isEmpty()) {
      return null;
    }
    URI issuer = URI.create(entry.get("issuer").text().get());
    if (issuer.getScheme().equals("http")
        && !ConsoleSettings.isLoopback(String.valueOf(issuer.getHost()))) {
      problems.add(
          entry.get("issuer").line(),
          "the client's secret would cross the network unencrypted",
          "use the provider's https address");
    }
    Map<ConsoleSettings.Role, List<String>> members = new EnumMap<>(ConsoleSettings.Role.class);
    Stream.of(ConsoleSettings.Role.values())
        .forEach(role -> members.put(role, entry.get(role.word()).texts()));
    if (members.values().stream().allMatch(List::isEmpty)) {
      problems.add(
          entry.line(),
          "nobody could sign in through 'oidc'",
          "list groups or mail addresses under viewer, operator or admin");
    }
    return new ConsoleSettings.Oidc(
        issuer,
        entry.get("client_id").text().orElse(""),
        entry.get("client_secret").text().orElse(""),
        entry.get("scopes").isWritten() ? entry.get("scopes").texts() : List.of("profile", "email"),
        entry.get("groups_claim").text().orElse("groups"),
        members);
  }

  @Nullable MailSettings mail(Entry entry) {
    if (!entry.isWritten()) {
      return null;
    }
    if (entry.get("to").isWritten() && entry.get("to").children().isEmpty()) {
      problems.add(entry.get("to").line(), "mail has no recipient", "add an address to 'to'");
    }
    if (entry.get("user").isWritten() != entry.get("password").isWritten()) {
      problems.add(
          entry.line(), "mail has only one of 'user' and 'password'", "give both, or neither");
    }
    String host = entry.get("host").text().orElse("");
    int port = entry.get("port").text().map(Integer::parseInt).orElse(25);
    Map<MailSettings.Audience, List<String>> audiences = new EnumMap<>(MailSettings.Audience.class);
    entry
        .get("audiences")
        .children()
        .forEach(audience ->
            audiences.put(
                MailSettings.Audience.valueOf(audience.name().toUpperCase(Locale.ROOT)),
                audience.texts()));
    return new MailSettings(
        host,
        port,
        entry
            .get("tls")
            .choiceOr(
                port == 465
                    ? MailSettings.Tls.IMPLICIT
                    : ConsoleSettings.isLoopback(host)
                        ? MailSettings.Tls.NONE
                        : MailSettings.Tls.STARTTLS),
        entry.get("certificate").text().map(folder::resolve).orElse(null),
        entry
            .get("user")
            .text()
            .map(user -> new MailSettings.Login(user, entry.get("password").text().orElse("")))
            .orElse(null),
        entry.get("from").text().orElse(""),
        entry.get("to").texts(),
        audiences);
  }
}
