@import io.starwright.ops.access.Accounts
@import io.starwright.ops.console.Page
@param Page page
@param String name
@template.layout(page = page, title = "Welcome", content = @`
  <form class="card body stack" method="post" action="${page.path()}">
    <h1>Welcome${name.isEmpty() ? "" : ", " + name}</h1>
    @template.parts.hidden(page)
    @if(name.isEmpty())
      <p class="quiet">You are the first here, so your account is an admin's.</p>
      <label class="field"><span>Your name <small>shown beside your decisions</small></span><input name="name" autocomplete="username" autocapitalize="off" required autofocus></label>
    @endif
    <label class="field">
      <span>Choose a password <small>at least ${Accounts.SHORTEST_PASSWORD} characters</small></span>
      <input type="password" name="password" autocomplete="new-password" minlength="${Accounts.SHORTEST_PASSWORD}" required>
    </label>
    <button class="primary">Open the console</button>
  </form>
`)
