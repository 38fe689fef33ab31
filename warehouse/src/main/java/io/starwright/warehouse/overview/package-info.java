/**
 * The ledger as operators look at it: loads, freshness, missing members, quarantine and decisions.
 */
package io.starwright.warehouse.overview;
