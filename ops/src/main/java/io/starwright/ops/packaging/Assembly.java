package io.starwright.ops.packaging;

import static java.util.stream.Collectors.joining;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Arranges jars so that Java starts soonest on this machine. Takes their folder, which it leaves
 * alone, and an empty one for the result.
 */
public final class Assembly {
  private static final String NATIVE_PREFIX = "libduckdb_java.so_";

  private Assembly() {}

  public static void main(String[] arguments) throws IOException {
    Path app = Path.of(arguments[1]);
    Path lib = Disk.createFolder(app.resolve("lib"));
    for (Path jar : Disk.list(Path.of(arguments[0]).toAbsolutePath())) {
      String name = jar.getFileName().toString();
      if (name.startsWith("duckdb_jdbc")) {
        unpackNativeLibrary(jar, lib.resolve(name));
        Files.createSymbolicLink(Disk.createFolder(app.resolve("baseline")).resolve(name), jar);
      } else if (name.startsWith("picocli")) {
        modernize(Files.write(lib.resolve(name), Files.readAllBytes(jar)));
      } else {
        Files.createSymbolicLink(lib.resolve(name), jar);
      }
    }
    java.util.jar.Manifest manifest = new java.util.jar.Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Disk.list(lib).stream()
                .map(jar -> "lib/" + jar.getFileName())
                .filter(name -> name.endsWith(".jar"))
                .collect(joining(" ")));
    new JarOutputStream(Files.newOutputStream(app.resolve("starwright.jar")), manifest).close();
  }

  /**
   * DuckDB's driver unpacks its library at every start, and leaves it behind when killed, unless
   * its jar has none and one lies beside it.
   */
  private static void unpackNativeLibrary(Path shipped, Path slim) throws IOException {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String ours =
        NATIVE_PREFIX
            + (system.startsWith("mac")
                ? "macos"
                : system.startsWith("windows") ? "windows" : system)
            + (System.getProperty("os.arch").matches("aarch64|arm64") ? "_arm64" : "_amd64");
    try (ZipFile jar = new ZipFile(shipped.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(slim))) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        try (InputStream in = jar.getInputStream(entry)) {
          if (entry.getName().equals(ours)) {
            Files.copy(in, slim.resolveSibling(ours));
          } else if (!entry.getName().startsWith(NATIVE_PREFIX)) {
            out.putNextEntry(new ZipEntry(entry.getName()));
            in.transferTo(out);
          }
        }
      }
    }
  }

  /**
   * Java caches no class of the format before stack maps, and every command would wait a tenth of a
   * second for these to be read and verified. Their code stays as it is.
   */
  private static void modernize(Path jar) throws IOException {
    ClassFile format =
        ClassFile.of(
            ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(Assembly.class.getClassLoader())));
    ClassTransform newFormat =
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((type, part) ->
                type.with(
                    part instanceof ClassFileVersion
                        ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                        : part));
    try (FileSystem entries = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(entries.getPath("/picocli"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        Files.write(file, format.transformClass(format.parse(file), newFormat));
      }
    }
  }
}
