/** Who may use the console and the API: accounts, tokens and company sign-in. */
package io.starwright.ops.access;
