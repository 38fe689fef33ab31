/** Accounts for every incoming row: screens, duplicates, the quarantine and reconciliation. */
package io.starwright.warehouse.quality;
