package io.starwright.routes.source;

import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Expansion;
import io.starwright.routes.files.FilePattern;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.format.Conversion;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Turns a fetched file into delimited text: one file of it, or one for each entry of a zip archive.
 */
record Unpacking(SourceTable table, Appetite appetite, Supplier<Path> scratchFiles) {
  /** What old archivers use for names that they do not mark as UTF-8. */
  private static final Charset ZIP_NAMES = Charset.forName("IBM437");

  /** The path of each resulting file, by its name. */
  Map<String, Path> run(String name, Path file) throws IOException {
    Map<String, Path> results = new TreeMap<>();
    try {
      if (name.matches("(?is).*\\.zip")) {
        unzip(name, file, results);
      } else if (name.matches("(?is).*\\.gz") && !wasUnpackedOnTheWay(file)) {
        try (InputStream packed = Files.newInputStream(file);
            InputStream in = new Expansion(name, file).of(new GZIPInputStream(packed, 1 << 16))) {
          results.put(name, convert(name, in));
        }
      } else {
        results.put(name, convert(name, file));
      }
    } catch (ZipException | EOFException e) {
      throw new LoadFailure(
          name
              + " cannot be unpacked. It may be damaged, cut short or encrypted: "
              + e.getMessage(),
          e);
    }
    return results;
  }

  /**
   * A web server may declare such a file's packing as that of its answer, which the client then
   * undoes.
   */
  private boolean wasUnpackedOnTheWay(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] start = in.readNBytes(2);
      return table.place() instanceof Place.Web
          && start.length == 2
          && !GzipCompressorInputStream.matches(start, start.length);
    }
  }

  private void unzip(String name, Path file, Map<String, Path> results) throws IOException {
    FilePattern wanted =
        new FilePattern("", table.entry().contains("/") ? table.entry() : "**/" + table.entry());
    Expansion expansion = new Expansion(name, file);
    try (ZipFile zip = new ZipFile(file.toFile(), ZIP_NAMES)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.isDirectory()
            || !wanted.matches(
                entry.getName().replace('\\', '/').replaceFirst("^(\\.{0,2}/)+", ""))) {
          continue;
        }
        String inner = name + "/" + entry.getName();
        try (CheckedInputStream in =
            new CheckedInputStream(expansion.of(zip.getInputStream(entry)), new CRC32())) {
          if (results.put(inner, convert(inner, in)) != null
              || in.getChecksum().getValue() != entry.getCrc()) {
            throw new ZipException(entry.getName() + " is there twice, or fails its checksum");
          }
        }
      }
    }
    if (results.isEmpty()) {
      throw new LoadFailure(
          name
              + " holds no file"
              + (table.entry().equals("**") ? "." : " that matches " + table.entry() + "."));
    }
  }

  private Path convert(String name, InputStream content) throws IOException {
    Path unpacked = scratchFiles.get();
    Files.copy(content, unpacked);
    if (table.format() instanceof FileFormat.Delimited) {
      return unpacked;
    }
    try {
      return convert(name, unpacked);
    } finally {
      Files.delete(unpacked);
    }
  }

  private Path convert(String name, Path file) throws IOException {
    Path converted = scratchFiles.get();
    new Conversion(table, appetite, name).run(file, converted);
    return converted;
  }
}
