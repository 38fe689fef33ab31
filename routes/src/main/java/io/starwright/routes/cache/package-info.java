/** What is kept in memory to spare a question to somebody else. */
package io.starwright.routes.cache;
