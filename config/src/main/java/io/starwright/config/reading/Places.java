package io.starwright.config.reading;

import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Link;
import io.starwright.config.model.Place;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads where a source's tables are, and in what format. */
final class Places {
  private static final List<String> OF_FILES =
      List.of(
          "format",
          "entry",
          "encoding",
          "optional",
          "separator",
          "file_time",
          "sheet",
          "rows",
          "fields",
          "skip",
          "positions",
          "route");
  private static final List<String> OF_DATABASES =
      List.of("table", "query", "watermark", "look_back", "find_deletes_every", "log");
  private static final Map<String, String> EXTENSIONS =
      Map.of(
          "json", "json", "jsonl", "json", "ndjson", "json", "xml", "xml", "parquet", "parquet",
          "xlsx", "excel", "xlsm", "excel", "xls", "excel");

  /** A table's place, and what its file is called there. */
  record Located(Place place, String file) {}

  private final Entry source;
  private final Path projectFolder;
  private final Problems problems;
  private final String url;

  Places(Entry source, Path projectFolder, Problems problems) {
    this.source = source;
    this.projectFolder = projectFolder;
    this.problems = problems;
    this.url = source.get("url").text().orElse("");
    check();
  }

  private boolean isDatabase() {
    return url.startsWith("jdbc:");
  }

  private boolean isSftp() {
    return url.startsWith("sftp://");
  }

  private boolean isWeb() {
    return url.matches("https?://.*");
  }

  private boolean isInTheClear() {
    return url.startsWith("http://")
        && hostOf(url).filter(name -> !ConsoleSettings.isLoopback(name)).isPresent();
  }

  private void check() {
    Entry address = source.get("url");
    if (source.get("folder").isWritten() && address.isWritten()) {
      problems.add(
          address.line(),
          "'" + source.name() + "' has both 'folder' and 'url'",
          "remove one of them");
    } else if (!source.get("folder").isWritten()
        && !address.isWritten()
        && !source.get("tables").children().stream()
            .allMatch(table -> table.get("route").isWritten())) {
      problems.add(
          source.line(),
          "'" + source.name() + "' lacks 'folder' or 'url'",
          "add the folder of its files, or the url of its database or server");
    }
    if (address.isMalformed()) {
      return;
    }
    // The address may hold a secret, so no message repeats it.
    Optional<String> host = isSftp() || isWeb() ? hostOf(url) : Optional.empty();
    if (address.isWritten() && !isDatabase() && host.isEmpty()) {
      problems.add(
          address.line(),
          "the url of '" + source.name() + "' is none that Starwright can read",
          "start it with jdbc:, sftp://host, https://host or http://host, and give any account as"
              + " 'user' and 'password'");
    }
    if (isInTheClear()
        && (source.get("password").isWritten() || source.get("headers").isWritten())) {
      problems.add(
          address.line(),
          "the password or headers of '" + source.name() + "' would cross the network unencrypted",
          "use the server's https address");
    }
    if (isSftp() && !source.get("user").isWritten()) {
      problems.add(
          source.line(),
          "'" + source.name() + "' lacks 'user'",
          "add the account on the SFTP server");
    }
    if (source.get("timeout").duration().filter(Duration::isZero).isPresent()) {
      problems.add(source.get("timeout").line(), "'timeout' cannot be zero", "give it 1s or more");
    }
    refuseUnless(
        address.isWritten(),
        source,
        List.of("user", "password", "timeout", "retries"),
        "a source with a url");
    refuseUnless(
        isSftp(), source, List.of("private_key", "host_key", "known_hosts"), "an SFTP source");
    refuseUnless(isWeb(), source, List.of("headers"), "an HTTP source");
  }

  private static Optional<String> hostOf(String address) {
    try {
      return Optional.of(URI.create(address.replace(" ", "%20")))
          .filter(uri -> uri.getUserInfo() == null)
          .map(URI::getHost);
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  private void refuseUnless(boolean applies, Entry section, List<String> settings, String what) {
    settings.stream()
        .map(section::get)
        .filter(setting -> !applies && setting.isWritten())
        .forEach(setting ->
            problems.add(
                setting.line(), "'" + setting.name() + "' is only for " + what, "remove it"));
  }

  private Link link() {
    Map<String, String> headers = new LinkedHashMap<>();
    source
        .get("headers")
        .children()
        .forEach(header -> headers.put(header.name(), header.text().orElse("")));
    return new Link(
        url,
        source.get("user").text().orElse(null),
        source.get("password").text().orElse(null),
        headers,
        source.get("timeout").duration().orElse(Duration.ofMinutes(10)),
        source.get("retries").text().map(Integer::parseInt).orElse(2));
  }

  Located locate(Entry table) {
    if (source.get("url").isMalformed()) {
      return new Located(new Place.Folder(), table.name());
    }
    refuseUnless(isDatabase(), table, OF_DATABASES, "a database's table");
    refuseUnless(!isDatabase(), table, OF_FILES, "files");
    if (isDatabase()) {
      return inDatabase(table);
    }
    if (table.get("route").isWritten()) {
      return new Located(
          new Place.Route(table.get("route").text().orElse("")),
          table.get("file").text().orElse(table.name()));
    }
    if (!table.get("file").isWritten() && !table.isMalformed()) {
      problems.add(
          table.line(),
          "'" + table.name() + "' lacks 'file'",
          "add the file's name, or a pattern with * ? and **");
    }
    String file = table.get("file").text().orElse("").replace('\\', '/');
    if (isWeb()) {
      String address =
          (url.replaceFirst("/$", "") + "/" + file.replaceFirst("^/", "")).replace(" ", "%20");
      if (hostOf(url).isPresent()
          && (hostOf(address.replaceAll("\\{\\w+}", "key")).isEmpty()
              || url.contains("?")
              || file.replaceFirst("\\?.*", "").contains("*"))) {
        problems.add(
            table.line(),
            "the url and the file of '" + table.name() + "' make no address",
            "name one path under 'file', with any query after it; a web server lists no files");
      }
      if (isInTheClear() && !Link.secretsIn(file).isEmpty()) {
        problems.add(
            table.line(),
            "the secret in the file of '" + table.name() + "' would cross the network unencrypted",
            "use the server's https address");
      }
      // What follows the path may be a secret, and so is no part of the file's name.
      return new Located(
          new Place.Web(link(), address),
          Optional.of(file.replaceFirst("\\?.*", ""))
              .filter(path -> !path.isEmpty())
              .orElse(table.name()));
    }
    return new Located(
        isSftp()
            ? new Place.Sftp(
                link(),
                source.get("private_key").text().map(projectFolder::resolve).orElse(null),
                source.get("host_key").text().orElse(null),
                source
                    .get("known_hosts")
                    .text()
                    .map(projectFolder::resolve)
                    .orElse(Path.of(System.getProperty("user.home"), ".ssh", "known_hosts")))
            : new Place.Folder(),
        file);
  }

  private Located inDatabase(Entry table) {
    // A single value in place of the settings arrives as a file.
    Optional<String> named = table.get("table").text().or(() -> table.get("file").text());
    if (named.isPresent() && table.get("query").isWritten()) {
      problems.add(
          table.get("query").line(),
          "'" + table.name() + "' has both 'table' and 'query'",
          "remove one of them");
    }
    refuseUnless(
        table.get("watermark").isWritten(),
        table,
        List.of("look_back", "find_deletes_every"),
        "a table with a watermark");
    refuseUnless(
        !url.matches("[^?]*//[^/?]*,.*"),
        table,
        List.of("log"),
        "a url with one host, since a slot is on one server");
    refuseUnless(
        url.startsWith("jdbc:postgresql:")
            && !table.get("query").isWritten()
            && !table.get("watermark").isWritten(),
        table,
        List.of("log"),
        "a table in PostgreSQL, with no query and no watermark");
    Entry lookBack = table.get("look_back");
    Optional<Long> ids = lookBack.text().filter(text -> text.matches("\\d+")).map(Long::valueOf);
    Place.Watermark watermark =
        table
            .get("watermark")
            .text()
            .map(column ->
                new Place.Watermark(
                    column,
                    ids.isPresent() ? null : lookBack.duration().orElse(null),
                    ids.orElse(null),
                    table.get("find_deletes_every").duration().orElse(null)))
            .orElse(null);
    String name = named.orElse(table.name());
    return new Located(
        new Place.Database(
            link(),
            table
                .get("query")
                .snippet()
                .map(query -> "(" + query.sql() + "\n) source_rows")
                .orElse(name),
            watermark != null ? watermark : table.get("log").choice(Place.Log.class).orElse(null)),
        name);
  }

  FileFormat format(Entry table, Located located, Charset encoding) {
    if (isDatabase()) {
      return new FileFormat.Rows();
    }
    String extension =
        table
            .get("entry")
            .text()
            .orElse(located.file())
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\.(gz|zip)$", "")
            .replaceFirst(".*\\.", "");
    String word =
        table
            .get("format")
            .text()
            .map(text -> text.toLowerCase(Locale.ROOT))
            .orElse(
                table.get("fields").isWritten()
                    ? "fixed"
                    : EXTENSIONS.getOrDefault(extension, "csv"));
    refuseUnless(word.equals("csv"), table, List.of("separator"), "csv");
    refuseUnless(
        word.matches("csv|fixed"),
        table,
        List.of("encoding"),
        "csv and fixed width; other formats name their own");
    refuseUnless(
        word.equals("fixed"), table, List.of("fields", "skip", "positions"), "fixed width");
    refuseUnless(word.matches("json|xml"), table, List.of("rows"), "json and xml");
    refuseUnless(word.equals("excel"), table, List.of("sheet"), "excel");
    refuseUnless(
        located.file().matches("(?i).*\\.zip"),
        table,
        List.of("entry"),
        "a file that ends in .zip");
    return switch (word) {
      case "fixed" -> fixedWidth(table, encoding);
      case "json" ->
          new FileFormat.Json(
              table
                  .get("rows")
                  .text()
                  .map(path -> List.of(path.split("\\.", -1)))
                  .orElse(List.of()));
      case "xml" -> new FileFormat.Xml(table.get("rows").text().orElse(null));
      case "parquet" -> new FileFormat.Parquet();
      case "excel" -> new FileFormat.Excel(table.get("sheet").text().orElse(null));
      default -> new FileFormat.Delimited();
    };
  }

  private FileFormat fixedWidth(Entry table, Charset encoding) {
    if (table.get("fields").children().isEmpty()) {
      problems.add(
          table.line(),
          "'" + table.name() + "' has fixed width and no fields",
          "add fields: { code: 1-6, name: 7-30 }");
    }
    List<FileFormat.FixedWidth.Span> fields = new ArrayList<>();
    for (Entry field : table.get("fields").children()) {
      String[] ends = field.text().orElse("1").split(" ?- ?", -1);
      FileFormat.FixedWidth.Span span =
          new FileFormat.FixedWidth.Span(
              field.name(), Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
      if (span.last() < span.first()) {
        problems.add(
            field.line(),
            "'" + field.name() + "' ends before it starts",
            "give its first and its last position, not its length");
      }
      fields.add(span);
    }
    return new FileFormat.FixedWidth(
        fields,
        table.get("skip").text().map(Integer::parseInt).orElse(0),
        encoding,
        table.get("positions").choice(FileFormat.FixedWidth.Unit.class).orElse(null));
  }
}
