package io.starwright.routes.source;

import io.starwright.routes.files.Disk;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the JDBC driver for an address: in a project's folder {@code drivers}, or else among
 * Starwright's own.
 */
final class Drivers {
  /** A loader keeps its jars open, so a server makes only one for each set of them. */
  private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private Drivers() {}

  static Driver forUrl(String url, Path projectFolder) throws SQLException {
    List<Path> jars =
        Disk.list(projectFolder.resolve("drivers")).stream()
            .filter(file -> file.toString().endsWith(".jar"))
            .toList();
    for (Driver driver :
        ServiceLoader.load(Driver.class, LOADERS.computeIfAbsent(jars, Drivers::loaderOf))) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw new SQLException(
        "the url is malformed, or no driver knows it. Put its jar in the project's folder"
            + " 'drivers'");
  }

  private static ClassLoader loaderOf(List<Path> jars) {
    try {
      List<URL> urls = new ArrayList<>();
      for (Path jar : jars) {
        urls.add(jar.toUri().toURL());
      }
      return new URLClassLoader(urls.toArray(URL[]::new), Drivers.class.getClassLoader());
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
