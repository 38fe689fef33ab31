package io.starwright.routes.survey;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.profile.Profile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A project's latest profile, and the JSON in which any is given out. */
public final class SavedProfile {
  /** Fields are only ever added while this stays the same. */
  private static final int FORMAT = 1;

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enumNamingStrategy(EnumNamingStrategies.LOWER_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private final Path stateFolder;
  private final Path folder;

  public SavedProfile(Project project) {
    this.stateFolder = project.stateFolder();
    this.folder = stateFolder.resolve("profile");
  }

  public static JsonNode json(Profile profile) {
    return JSON.createObjectNode()
        .put("format", FORMAT)
        .setAll(JSON.<ObjectNode>valueToTree(profile));
  }

  /**
   * The folder of the profile and of the copies that it is made from, which Git must not pick up.
   */
  public Path createFolder() {
    Disk.createPrivateFolder(stateFolder);
    if (!Files.exists(folder.resolve(".gitignore"))) {
      Disk.write(folder.resolve(".gitignore"), "*\n");
    }
    return folder;
  }

  public void save(Profile profile) {
    Disk.write(createFolder().resolve("latest.json"), json(profile).toString());
  }

  /** Empty if there is none, or none in this format. */
  public Optional<Profile> read() {
    try {
      JsonNode saved = JSON.readTree(folder.resolve("latest.json"));
      return saved.path("format").asInt(0) == FORMAT
          ? Optional.of(JSON.treeToValue(saved, Profile.class))
          : Optional.empty();
    } catch (JacksonException missingOrDamaged) {
      return Optional.empty();
    }
  }

  /** Removes it, with any copy that a killed command has left. Both hold the sources' values. */
  public void erase() {
    Disk.delete(folder);
  }
}
