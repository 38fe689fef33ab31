package io.starwright.config.syntax;

/** One mistake in a model file, and how to mend it. */
public record Problem(int line, String place, String message, String fix) {

  @Override
  public String toString() {
    return place + ": " + message + "\n    fix: " + fix;
  }
}
