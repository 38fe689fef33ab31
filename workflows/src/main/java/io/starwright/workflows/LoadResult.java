package io.starwright.workflows;

import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a load stands when a command has done with it.
 *
 * @param missing the members that facts lack, if the load is published
 * @param quarantined a few of the rows that it put in quarantine
 * @param remarks what happened around it
 * @param failure what a failed load was ended by
 */
public record LoadResult(
    Load load,
    Findings findings,
    List<Attention.Missing> missing,
    List<String> quarantined,
    List<String> remarks,
    @Nullable Throwable failure) {}
