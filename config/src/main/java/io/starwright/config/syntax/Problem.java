package io.starwright.config.syntax;

import io.starwright.config.model.Project;

/** One mistake in a model file, and how to mend it. */
public record Problem(int line, String message, String fix) {

  @Override
  public String toString() {
    return Project.FILE_NAME + ":" + line + ": " + message + "\n    fix: " + fix;
  }
}
