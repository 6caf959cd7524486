<%@ Page Language="C#" MasterPageFile="~/Site.master" Title="License Details" %>
<script runat="server">
    void Page_Load(object sender, EventArgs e)
    {
        dvLicense.DataSource = Register.All.FindAll(one => one.Number == Request.QueryString["id"]);
        dvLicense.DataBind();
    }
</script>
<asp:Content ContentPlaceHolderID="Main" runat="server">
  <h2>License Details</h2>
  <asp:DetailsView ID="dvLicense" runat="server" AutoGenerateRows="false" EmptyDataText="No such license.">
    <Fields>
      <asp:BoundField HeaderText="License No." DataField="Number" />
      <asp:BoundField HeaderText="Last Name" DataField="LastName" />
      <asp:BoundField HeaderText="First Name" DataField="FirstName" />
      <asp:BoundField HeaderText="Profession" DataField="Profession" />
      <asp:BoundField HeaderText="Status" DataField="Status" />
      <asp:BoundField HeaderText="Issued" DataField="Issued" />
      <asp:BoundField HeaderText="Expires" DataField="Expires" />
    </Fields>
  </asp:DetailsView>
</asp:Content>
