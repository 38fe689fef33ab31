@import io.starwright.ops.access.Accounts
@import io.starwright.ops.console.Page
@param Page page
@param boolean hasPassword
@template.layout(page = page, title = "Your account", content = @`
  <div class="title narrow">
    <h1>${page.identity().name()}</h1>
    <form method="post" action="/sign-out">@template.parts.hidden(page)<button>Sign out</button></form>
    <p>Your role is ${page.identity().role().word()}.</p>
  </div>
  @if(hasPassword)
    <form class="card body stack narrow" method="post" action="/account">
      <h2>Change your password</h2>
      @template.parts.hidden(page)
      <label class="field"><span>Present password</span><input type="password" name="old_password" autocomplete="current-password" required></label>
      <label class="field">
        <span>New password <small>at least ${Accounts.SHORTEST_PASSWORD} characters</small></span>
        <input type="password" name="password" autocomplete="new-password" minlength="${Accounts.SHORTEST_PASSWORD}" required>
      </label>
      <div class="actions"><button class="primary">Change it</button></div>
    </form>
  @endif
`)
