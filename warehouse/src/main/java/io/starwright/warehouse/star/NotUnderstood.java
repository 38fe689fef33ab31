package io.starwright.warehouse.star;

/** Says why some SQL cannot be worked out from stored totals. The facts can always answer it. */
public final class NotUnderstood extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NotUnderstood(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
