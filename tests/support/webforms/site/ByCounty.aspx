<%@ Page Language="C#" MasterPageFile="~/Site.master" Title="Licensees by County" %>
<%@ Register TagPrefix="board" TagName="Results" Src="~/Results.ascx" %>
<%@ Register TagPrefix="ajax" Namespace="System.Web.UI"
    Assembly="System.Web.Extensions, Version=4.0.0.0, Culture=neutral, PublicKeyToken=31bf3856ad364e35" %>
<script runat="server">
    void Page_Load(object sender, EventArgs e)
    {
        if (!IsPostBack) Register.FillStates(ddlState);
    }

    void ChooseState(object sender, EventArgs e)
    {
        Register.FillCounties(ddlCounty, ddlState.SelectedValue);
        ucResults.Clear();
    }

    void Search(object sender, EventArgs e)
    {
        if (IsValid)
            ucResults.Search("", "", ddlState.SelectedValue, ddlCounty.SelectedValue);
        else
            ucResults.Clear();
    }
</script>
<asp:Content ContentPlaceHolderID="Main" runat="server">
  <h2>Licensees by County</h2>
  <p>Find the licensed professionals who practice in a county.</p>
  <ajax:ScriptManager ID="scripts" runat="server" />
  <ajax:UpdatePanel ID="pnlSearch" runat="server"><ContentTemplate>
  <table>
    <tr>
      <td>State *</td>
      <td>
        <asp:DropDownList ID="ddlState" runat="server" AutoPostBack="true" OnSelectedIndexChanged="ChooseState">
          <asp:ListItem Value="" Text="-- Select --" />
        </asp:DropDownList>
        <asp:RequiredFieldValidator runat="server" ControlToValidate="ddlState" Display="Dynamic"
            ErrorMessage="Please select a state." />
      </td>
    </tr>
    <tr>
      <td>County *</td>
      <td>
        <asp:DropDownList ID="ddlCounty" runat="server">
          <asp:ListItem Value="" Text="-- Select --" />
        </asp:DropDownList>
        <asp:RequiredFieldValidator runat="server" ControlToValidate="ddlCounty" Display="Dynamic"
            ErrorMessage="Please select a county." />
      </td>
    </tr>
    <tr><td></td><td><asp:Button ID="btnSearch" runat="server" Text="Search" OnClick="Search" /></td></tr>
  </table>
  <board:Results ID="ucResults" runat="server" />
  </ContentTemplate></ajax:UpdatePanel>
</asp:Content>
