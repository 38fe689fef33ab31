@import io.starwright.ops.console.Page
@param Page page
@param boolean hasCompany
@param boolean hasAccounts
@template.layout(page = page, title = "Sign in", content = @`
  <form class="card body stack" method="post" action="/sign-in">
    <h1>Sign in</h1>
    @template.parts.hidden(page, page.param("next"))
    @if(hasCompany)<a class="button primary" href="/sign-in/company?next=${Page.encode(page.param("next"))}">Use your company account</a>@endif
    @if(hasAccounts)
      <label class="field"><span>Name</span><input name="name" autocomplete="username" autocapitalize="off" required autofocus></label>
      <label class="field"><span>Password</span><input type="password" name="password" autocomplete="current-password" required></label>
      <button class="${hasCompany ? "" : "primary"}">Sign in</button>
    @elseif(!hasCompany)
      <p>There is no account yet. Open the link that <code>starwright serve</code> printed when it started.</p>
    @endif
  </form>
`)
