/**
 * Facts: merging rows, finding their members' keys, and following members that change or arrive
 * late.
 */
package io.starwright.warehouse.fact;
