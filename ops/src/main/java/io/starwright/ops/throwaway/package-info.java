/** Servers on loopback that last as long as the process that starts them, for trials and tests. */
package io.starwright.ops.throwaway;
