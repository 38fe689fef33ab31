package io.starwright.config.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The form that a value of the model file must have. */
public sealed interface Shape {

  /** Any single value. */
  record Text() implements Shape {}

  /** A single value that matches a regular expression, which {@code expected} puts in words. */
  record Formatted(String regex, String expected) implements Shape {}

  /** One of a few words. */
  record Choice(List<String> words) implements Shape {}

  /** True or false. */
  record Flag() implements Shape {}

  /** A number from zero up to a maximum, with at most so many decimal places. */
  record Quantity(long maximum, int decimals) implements Shape {}

  /** A list. A single value stands for a list of one. */
  record ListOf(Shape element) implements Shape {}

  /** Entries under names that the user chooses. */
  record Named(Shape entry) implements Shape {}

  /**
   * Entries under fixed names.
   *
   * @param shortFor the setting that a single value in place of the section stands for
   */
  record Section(String title, @Nullable String shortFor, List<Setting> settings)
      implements Shape {}

  /**
   * One entry of a section.
   *
   * @param unless another setting, with which this one is not required
   */
  record Setting(
      String name, Shape shape, boolean required, @Nullable String unless, String description) {}
}
