<%@ Control Language="C#" ClassName="Results" %>
<script runat="server">
    public void Search(params string[] query)
    {
        ViewState["query"] = query;
        Register.Show(query, 0, gvLicensees, lblCount);
    }

    public void Clear()
    {
        lblCount.Text = "";
        gvLicensees.DataBind();
    }

    void TurnPage(object sender, GridViewPageEventArgs e)
    {
        Register.Show((string[])ViewState["query"], e.NewPageIndex, gvLicensees, lblCount);
    }
</script>
<p><asp:Label ID="lblCount" runat="server" /></p>
<asp:GridView ID="gvLicensees" runat="server" AutoGenerateColumns="false" AllowPaging="true"
    PageSize="25" OnPageIndexChanging="TurnPage">
  <AlternatingRowStyle BackColor="#EEEEEE" />
  <Columns>
    <asp:HyperLinkField HeaderText="License No." DataTextField="Number"
        DataNavigateUrlFields="Number" DataNavigateUrlFormatString="Details.aspx?id={0}" />
    <asp:BoundField HeaderText="Last Name" DataField="LastName" />
    <asp:BoundField HeaderText="First Name" DataField="FirstName" />
    <asp:BoundField HeaderText="Profession" DataField="Profession" />
    <asp:BoundField HeaderText="State" DataField="State" />
    <asp:BoundField HeaderText="County" DataField="County" />
    <asp:BoundField HeaderText="Status" DataField="Status" />
  </Columns>
</asp:GridView>
