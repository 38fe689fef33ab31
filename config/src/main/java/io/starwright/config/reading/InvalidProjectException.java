package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.syntax.Problem;
import java.util.List;

/** The project cannot be used as it is. The message lists every mistake. */
public final class InvalidProjectException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  public InvalidProjectException(String message) {
    super(message);
  }

  public InvalidProjectException(List<Problem> problems) {
    this(
        problems.stream()
            .map(Problem::toString)
            .collect(
                joining(
                    "\n",
                    "",
                    "\n"
                        + problems.size()
                        + (problems.size() == 1 ? " mistake" : " mistakes")
                        + " in the model.")));
  }
}
