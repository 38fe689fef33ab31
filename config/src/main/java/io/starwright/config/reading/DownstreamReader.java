package io.starwright.config.reading;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Downstream;
import io.starwright.config.model.Downstream.Receiver;
import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code marts}, {@code hooks.refresh} and {@code lineage}. */
final class DownstreamReader {

  private static final Map<String, List<String>> SETTINGS_BY_KIND =
      Map.of(
          "export", List.of(),
          "url", List.of("method", "headers", "body", "timeout"),
          "command", List.of("env", "timeout"));

  private final Entry root;
  private final Path folder;
  private final Problems problems;

  DownstreamReader(Entry root, Path folder, Problems problems) {
    this.root = root;
    this.folder = folder;
    this.problems = problems;
  }

  Downstream read(WarehouseSettings warehouse) {
    Entry refresh = root.get("hooks").get("refresh");
    List<Receiver> receivers =
        new ArrayList<>(
            new Catalog<>("mart", root.get("marts"), problems, entry -> mart(entry, warehouse))
                .all());
    receivers.addAll(new Catalog<>("hook", refresh, problems, this::hook).all());
    // A call may well be meant to pick an export up.
    receivers.sort(Comparator.comparing(receiver -> receiver instanceof Downstream.Call));
    Map<String, Integer> taken =
        new HashMap<>(Map.of(warehouse.address(), root.get("warehouse").line()));
    for (Receiver receiver : receivers) {
      int line =
          (receiver instanceof Downstream.Mart ? root.get("marts") : refresh)
              .get(receiver.name())
              .line();
      Integer first =
          receiver instanceof Downstream.Call ? null : taken.putIfAbsent(receiver.address(), line);
      if (first != null) {
        problems.add(
            line,
            "the "
                + receiver.kind()
                + " '"
                + receiver.name()
                + "' would share its place with that at "
                + problems.place(first),
            "give it a place of its own");
      }
    }
    return new Downstream(List.copyOf(receivers), lineage(root.get("lineage")));
  }

  private Optional<Receiver> mart(Entry entry, WarehouseSettings main) {
    List<String> known = new ArrayList<>(Models.dimensionsIn(root));
    known.addAll(List.of(CalendarColumn.DIMENSION, "audit"));
    entry.get("dimensions").children().stream()
        .filter(name -> name.text().isPresent() && !known.contains(name.text().get()))
        .forEach(
            name -> problems.unknown(name.line(), "dimension", name.text().orElseThrow(), known));
    if (entry.get("dimensions").isWritten() && entry.get("dimensions").children().isEmpty()) {
      problems.add(
          entry.get("dimensions").line(),
          "the mart '" + entry.name() + "' gets no dimension",
          "list some, or remove 'dimensions' to publish all");
    }
    if (entry.get("url").text().isEmpty()) {
      return Optional.empty();
    }
    if (entry.get("url").text().orElseThrow().startsWith(TrinoReader.PREFIX)) {
      problems.add(
          entry.get("url").line(),
          "Trino cannot be a mart yet",
          "use a DuckDB file or a PostgreSQL database");
      return Optional.empty();
    }
    WarehouseSettings mart =
        new WarehouseReader(entry, problems).read(folder, "", Duration.ofSeconds(10));
    if (mart.engine() instanceof WarehouseSettings.DuckDbFile file && isFileOf(main, file.file())) {
      problems.add(
          entry.get("url").line(),
          "the mart '" + entry.name() + "' is the warehouse itself",
          "give it a file of its own");
      return Optional.empty();
    }
    return Optional.of(new Downstream.Mart(entry.name(), mart, entry.get("dimensions").texts()));
  }

  private static boolean isFileOf(WarehouseSettings warehouse, Path file) {
    try {
      return warehouse.engine() instanceof WarehouseSettings.DuckDbFile own
          && Files.isSameFile(own.file(), file);
    } catch (IOException oneIsNotThere) {
      return false;
    }
  }

  private Optional<Receiver> hook(Entry entry) {
    List<String> kinds =
        SETTINGS_BY_KIND.keySet().stream().filter(kind -> entry.get(kind).isWritten()).toList();
    if (kinds.size() != 1) {
      problems.add(
          entry.line(),
          "the hook '" + entry.name() + "' needs one of 'export', 'url' and 'command'",
          "give it just one; SQL goes under 'after'");
      return Optional.empty();
    }
    String kind = kinds.get(0);
    entry.children().stream()
        .filter(setting ->
            !setting.name().equals(kind)
                && !SETTINGS_BY_KIND.getOrDefault(kind, List.of()).contains(setting.name()))
        .forEach(setting ->
            problems.add(
                setting.line(),
                "'" + setting.name() + "' does not go with '" + kind + "'",
                "remove it"));
    return switch (kind) {
      case "export" -> path(entry.get(kind)).map(path -> new Downstream.Export(entry.name(), path));
      case "url" ->
          endpoint(entry, Duration.ofSeconds(30))
              .map(endpoint ->
                  new Downstream.Request(
                      entry.name(),
                      endpoint,
                      entry.get("method").text().orElse("POST").toUpperCase(Locale.ROOT),
                      entry.get("body").text().orElse(null)));
      default -> command(entry);
    };
  }

  private Optional<Path> path(Entry entry) {
    if (entry
        .text()
        .filter(text -> text.isBlank() || text.matches("(?s)\\w{2,}://.*|.*\0.*"))
        .isPresent()) {
      problems.add(
          entry.line(),
          "'" + entry.name() + "' must be a path on this machine",
          "name one, such as out/" + entry.name());
      return Optional.empty();
    }
    return entry.text().map(text -> folder.resolve(text.replace('\\', '/')).normalize());
  }

  private Optional<Receiver> command(Entry entry) {
    Entry command = entry.get("command");
    List<String> words = command.texts();
    if (words.size() < command.children().size()) {
      return Optional.empty();
    }
    if (words.isEmpty()
        || (words.size() == 1
            && words.get(0).contains(" ")
            && path(command.children().get(0)).filter(Files::exists).isEmpty())) {
      problems.add(
          command.line(),
          "'command' takes a list of words, since no shell splits it",
          "write command: [program, argument, argument]");
      return Optional.empty();
    }
    Map<String, String> variables = pairs(entry.get("env"), "[A-Za-z_]\\w*");
    List<String> secrets =
        Stream.of(
                variables.values().stream(),
                Stream.concat(command.children().stream(), entry.get("env").children().stream())
                    .flatMap(value -> value.filledIn().stream()),
                words.stream().flatMap(word -> Link.secretsIn(word).stream()))
            .flatMap(Function.identity())
            // To blot out each 1 or "on" would leave nothing to read.
            .filter(secret -> secret.length() > 3)
            .toList();
    return Optional.of(
        new Downstream.Command(
            entry.name(), words, variables, timeout(entry, Duration.ofMinutes(10)), secrets));
  }

  private Optional<Downstream.Endpoint> endpoint(Entry entry, Duration usualTimeout) {
    Entry url = entry.get("url");
    Optional<String> host = url.text().flatMap(DownstreamReader::hostOf);
    if (url.text().isPresent() && host.isEmpty()) {
      problems.add(
          url.line(),
          "'url' is no HTTP address",
          "write one such as https://bi.example.com/refresh, with any account under 'headers'");
    }
    if (host.filter(name -> !ConsoleSettings.isLoopback(name)).isPresent()
        && url.text().orElseThrow().startsWith("http://")
        && entry.get("headers").children().stream()
            .anyMatch(header -> !header.name().matches("(?i)content-type|accept"))) {
      problems.add(
          url.line(),
          "the headers of '" + entry.name() + "' would cross the network unencrypted",
          "use the server's https address");
    }
    Map<String, String> headers =
        pairs(
            entry.get("headers"),
            "(?i)(?!(host|connection|content-length|expect|upgrade)$)[\\w-]+");
    entry.get("headers").children().stream()
        .filter(header -> !header.text().orElse("").matches("[\\t -~]*"))
        .forEach(header ->
            problems.add(
                header.line(),
                "the header '" + header.name() + "' cannot be sent",
                "keep its value to one line of ASCII"));
    Duration timeout = timeout(entry, usualTimeout);
    return host.flatMap(valid -> url.text())
        .map(text -> new Downstream.Endpoint(new Link(text, null, null, headers, timeout, 0)));
  }

  private static Optional<String> hostOf(String url) {
    try {
      return Optional.of(new URI(url))
          .filter(uri ->
              url.matches("https?://.*") && uri.getUserInfo() == null && uri.getPort() <= 65535)
          .map(URI::getHost);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private Map<String, String> pairs(Entry section, String validName) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (Entry pair : section.children()) {
      if (!pair.name().matches(validName)) {
        problems.add(
            pair.line(),
            "'" + pair.name() + "' cannot be set under '" + section.name() + "'",
            "remove it, or mend its name");
      }
      pairs.put(pair.name(), pair.text().orElse(""));
    }
    return pairs;
  }

  private Duration timeout(Entry entry, Duration usual) {
    return OperationsReader.period(entry.get("timeout"), usual, problems);
  }

  private Downstream.@Nullable Lineage lineage(Entry entry) {
    if (!entry.isWritten()) {
      return null;
    }
    if (!entry.get("file").isWritten() && !entry.get("url").isWritten()) {
      problems.add(entry.line(), "'lineage' needs 'file' or 'url'", "say where the events go");
    }
    return new Downstream.Lineage(
        entry.get("namespace").text().orElse("starwright"),
        path(entry.get("file")).orElse(null),
        endpoint(entry, Duration.ofSeconds(5)).orElse(null));
  }
}
