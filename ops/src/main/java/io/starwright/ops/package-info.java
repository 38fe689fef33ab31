/** The program's entry point, where its parts are put together. */
package io.starwright.ops;
