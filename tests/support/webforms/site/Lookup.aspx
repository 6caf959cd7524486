<%@ Page Language="C#" MasterPageFile="~/Site.master" Title="License Lookup" %>
<%@ Register TagPrefix="board" TagName="Results" Src="~/Results.ascx" %>
<script runat="server">
    void Page_Load(object sender, EventArgs e)
    {
        if (!IsPostBack) Register.FillStates(ddlState);
    }

    void ChooseState(object sender, EventArgs e)
    {
        Register.FillCounties(ddlCounty, ddlState.SelectedValue);
    }

    void Search(object sender, EventArgs e)
    {
        if (IsValid)
            ucResults.Search(txtLastName.Text.Trim(), txtFirstName.Text.Trim(),
                ddlState.SelectedValue, ddlCounty.SelectedValue);
        else
            ucResults.Clear();
    }
</script>
<asp:Content ContentPlaceHolderID="Main" runat="server">
  <h2>License Lookup</h2>
  <p>Verify the license of a nurse, engineer, contractor or other professional.</p>
  <table>
    <tr>
      <td><asp:Label runat="server" AssociatedControlID="txtLastName" Text="Last Name *" /></td>
      <td>
        <asp:TextBox ID="txtLastName" runat="server" MaxLength="40" />
        <asp:RequiredFieldValidator runat="server" ControlToValidate="txtLastName" Display="Dynamic"
            ErrorMessage="Last name is required." />
        <asp:RegularExpressionValidator runat="server" ControlToValidate="txtLastName" Display="Dynamic"
            ValidationExpression="\s*[A-Za-z][A-Za-z'][A-Za-z' \-]*"
            ErrorMessage="Enter at least 2 letters of the last name." />
      </td>
    </tr>
    <tr>
      <td><asp:Label runat="server" AssociatedControlID="txtFirstName" Text="First Name" /></td>
      <td><asp:TextBox ID="txtFirstName" runat="server" MaxLength="40" /></td>
    </tr>
    <tr>
      <td>State</td>
      <td>
        <asp:DropDownList ID="ddlState" runat="server" AutoPostBack="true" OnSelectedIndexChanged="ChooseState">
          <asp:ListItem Value="" Text="-- All --" />
        </asp:DropDownList>
      </td>
    </tr>
    <tr>
      <td>County</td>
      <td>
        <asp:DropDownList ID="ddlCounty" runat="server">
          <asp:ListItem Value="" Text="-- All --" />
        </asp:DropDownList>
      </td>
    </tr>
    <tr><td></td><td><asp:Button ID="btnSearch" runat="server" Text="Search" OnClick="Search" /></td></tr>
  </table>
  <board:Results ID="ucResults" runat="server" />
</asp:Content>
