package io.starwright.routes.survey;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Link;
import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.config.syntax.Variables;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.source.DatabaseOutline;
import io.starwright.warehouse.SqlInspector;
import io.starwright.warehouse.modelling.SourceSketch;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file, a folder or a database that no model names.
 *
 * @param name what people would call it
 * @param variables the environment, with the secrets that were taken out of a url
 * @param secrets the names of the variables that the sketch reads
 */
public record BareSource(
    String name, SourceSketch sketch, Map<String, String> variables, List<String> secrets) {
  /** The variable with a database's password. */
  public static final String PASSWORD = "SOURCE_PASSWORD";

  private static final String DATABASE = "db";

  public static boolean isDatabase(String address) {
    return address.startsWith("jdbc:");
  }

  /**
   * The tables of a file or a folder.
   *
   * @param projectFolder where the model's relative paths will start
   * @throws LoadFailure if there are none
   */
  public static BareSource atPath(
      Path path, Path projectFolder, Map<String, String> environment, Progress progress) {
    String name = String.valueOf(path.getFileName());
    if (Files.isRegularFile(path) && name.matches("(?i).*\\.(db|sqlite3?)")) {
      return inDatabase(
          "jdbc:sqlite:" + pathFrom(projectFolder, path),
          null,
          projectFolder,
          environment,
          progress);
    }
    boolean isFolder = Files.isDirectory(path);
    Path folder = isFolder ? path : requireNonNull(path.getParent());
    List<SourceSketch.Table> tables =
        isFolder ? FolderOutline.tablesIn(folder) : FolderOutline.tablesOf(folder, name);
    if (tables.isEmpty()) {
      throw new LoadFailure(path + " holds no CSV, JSON, XML, Parquet or Excel file.");
    }
    return new BareSource(
        name,
        new SourceSketch(
            "files",
            Map.of("folder", SourceSketch.verbatim(pathFrom(projectFolder, folder))),
            tables),
        environment,
        List.of());
  }

  /** Relative if it lies in or beside the project, so that the two can be moved together. */
  private static String pathFrom(Path projectFolder, Path path) {
    Path parent = requireNonNullElse(projectFolder.getParent(), projectFolder);
    boolean isNear =
        path.startsWith(projectFolder) || (parent.getNameCount() > 1 && path.startsWith(parent));
    String text =
        (isNear ? projectFolder.relativize(path) : path)
            .toString()
            .replace(File.separatorChar, '/');
    return text.isEmpty() ? "." : text;
  }

  /**
   * The tables of a database. Each secret in its url gives way to a variable.
   *
   * @throws LoadFailure if it cannot be read, or has none
   */
  public static BareSource inDatabase(
      String url,
      @Nullable String user,
      Path projectFolder,
      Map<String, String> environment,
      Progress progress) {
    Map<String, String> variables = new HashMap<>(environment);
    List<String> secrets = new ArrayList<>();
    String masked = SourceSketch.verbatim(url);
    for (String secret : Link.secretsIn(url)) {
      String variable = PASSWORD + (secrets.isEmpty() ? "" : "_" + (secrets.size() + 1));
      secrets.add(variable);
      variables.put(variable, secret);
      String text = Pattern.quote(SourceSketch.verbatim(secret));
      masked =
          masked.replaceFirst(
              "(?<=(?i:password|pwd|token|secret|key)=)"
                  + text
                  + "(?=[&;]|$)|(?<=[:/])"
                  + text
                  + "(?=@)",
              Matcher.quoteReplacement("${" + variable + "}"));
    }
    Map<String, String> connection = new LinkedHashMap<>(Map.of("url", masked));
    if (user != null) {
      connection.put("user", SourceSketch.verbatim(user));
    }
    String password =
        secrets.isEmpty() && !url.startsWith("jdbc:sqlite:") ? environment.get(PASSWORD) : null;
    if (password != null) {
      secrets.add(PASSWORD);
      connection.put("password", "${" + PASSWORD + "}");
    }
    Link link = new Link(url, user, password, Map.of(), Duration.ofMinutes(1), 0);
    List<SourceSketch.Table> tables =
        DatabaseOutline.tablesOf(DATABASE, link, projectFolder, progress);
    if (tables.isEmpty()) {
      throw new LoadFailure(link + " has no table that the account can see in its schema.");
    }
    return new BareSource(
        url.replaceFirst("[?;].*", "").replaceFirst(".*[/:@]", ""),
        new SourceSketch(DATABASE, connection, tables),
        variables,
        secrets);
  }

  public BareSource with(SourceSketch other) {
    return new BareSource(name, other, variables, secrets);
  }

  /** Reads a model of this source. It has no environments, so none can be in force. */
  public Project read(Path projectFolder, String model) {
    Map<String, String> values = new HashMap<>(variables);
    values.remove(Variables.ENVIRONMENT);
    return new ProjectReader(values, new SqlInspector()).read(projectFolder, model);
  }

  @Override
  public String toString() {
    return name;
  }
}
