package io.starwright.warehouse.sql;

/** Another program holds the warehouse. */
public final class WarehouseInUse extends LoadFailure {

  private static final long serialVersionUID = 1L;

  private final String holder;

  public WarehouseInUse(Home home, String holder) {
    super(
        "The warehouse "
            + home
            + " is held by "
            + holder
            + ". Close it there, or raise warehouse.wait.");
    this.holder = holder;
  }

  public String holder() {
    return holder;
  }
}
