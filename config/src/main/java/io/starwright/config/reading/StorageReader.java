package io.starwright.config.reading;

import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads where the files of a warehouse on Trino are kept. */
final class StorageReader {

  private static final Pattern BUCKET =
      Pattern.compile("s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/[\\w=-][\\w.=-]*)*)/?");
  private static final List<String> OF_A_BUCKET =
      List.of("url", "endpoint", "region", "key", "secret");

  private final Entry entry;
  private final Entry warehouseUrl;
  private final Problems problems;

  StorageReader(Entry warehouse, Problems problems) {
    this.entry = warehouse.get("storage");
    this.warehouseUrl = warehouse.get("url");
    this.problems = problems;
  }

  /** Takes what the warehouse's URL says of it, which a setting goes before. */
  WarehouseSettings.Storage read(Optional<String> option, Path project, Duration patience) {
    Optional<String> folder = entry.get("folder").text();
    Optional<String> url = entry.get("url").text();
    String place = folder.or(() -> url).or(() -> option).orElse("");
    if (folder.isEmpty() && (url.isPresent() || place.contains("://"))) {
      return bucket(place, patience);
    }
    if (place.isBlank()) {
      complain(
          entry,
          "Trino needs a place for the tables' files",
          "add storage: { url: s3://bucket/prefix, key: ..., secret: ... } or storage: { folder: a"
              + " folder that all its nodes have }");
    } else if (place.contains("://")) {
      complain(entry.get("folder"), "a folder is no URL", "write url: s3://bucket/prefix");
    } else {
      OF_A_BUCKET.stream()
          .map(entry::get)
          .filter(Entry::isWritten)
          .forEach(setting ->
              complain(
                  setting, "a folder has no '" + setting.name() + "'", "remove one of the two"));
    }
    return new WarehouseSettings.Storage.Folder(project.resolve(place).normalize());
  }

  private WarehouseSettings.Storage bucket(String url, Duration patience) {
    Matcher parts = BUCKET.matcher(url);
    boolean isBucket = parts.matches();
    if (!isBucket) {
      complain(
          entry.get("url"),
          "the storage's url must name a bucket",
          "write s3://bucket/prefix, in letters, digits and . _ = -");
    }
    String region = entry.get("region").text().orElse("us-east-1");
    if (!region.matches("[\\w-]+")) {
      complain(entry.get("region"), "that is no region", "write one such as eu-central-1");
    }
    Optional<String> endpoint = entry.get("endpoint").text();
    if (!endpoint.stream()
        .allMatch(
            address -> address.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?"))) {
      complain(
          entry.get("endpoint"),
          "the endpoint must be a server's address, with no path or account",
          "write https://host:port");
    }
    String key = entry.get("key").text().orElse("");
    String secret = entry.get("secret").text().orElse("");
    if (key.isEmpty() || secret.isEmpty()) {
      complain(
          entry,
          "a bucket needs a key and a secret, as Starwright looks for none by itself",
          "add key: ${S3_KEY} and secret: ${S3_SECRET} to storage");
    }
    return new WarehouseSettings.Storage.Bucket(
        isBucket ? parts.group(1) : "",
        isBucket ? (parts.group(2) + "/").substring(1) : "",
        region,
        new Link(
            endpoint.orElse("https://s3." + region + ".amazonaws.com"),
            key,
            secret,
            Map.of(),
            patience,
            0));
  }

  private void complain(Entry where, String problem, String fix) {
    problems.add((where.isWritten() ? where : warehouseUrl).line(), problem, fix);
  }
}
