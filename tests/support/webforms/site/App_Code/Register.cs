using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Web;
using System.Web.UI.WebControls;

public class Licensee
{
    public string Number { get; set; }
    public string LastName { get; set; }
    public string FirstName { get; set; }
    public string Profession { get; set; }
    public string State { get; set; }
    public string County { get; set; }
    public string Status { get; set; }
    public string Issued { get; set; }
    public string Expires { get; set; }
}

public static class Register
{
    static readonly string Data = Path.Combine(HttpRuntime.AppDomainAppPath, "App_Data");
    static readonly int Cap = int.Parse(File.ReadAllText(Path.Combine(Data, "cap.txt")));

    public static readonly List<Licensee> All = File.ReadAllLines(Path.Combine(Data, "licensees.tsv"))
        .Select(line => line.Split('\t'))
        .Select(cells => new Licensee {
            Number = cells[0], LastName = cells[1], FirstName = cells[2], Profession = cells[3],
            State = cells[4], County = cells[5], Status = cells[6], Issued = cells[7], Expires = cells[8]
        }).ToList();

    public static List<Licensee> Find(string last, string first, string state, string county)
    {
        return All.Where(one =>
            one.LastName.StartsWith(last, StringComparison.OrdinalIgnoreCase)
            && one.FirstName.StartsWith(first, StringComparison.OrdinalIgnoreCase)
            && (state == "" || one.State == state)
            && (county == "" || one.County == county)).ToList();
    }

    public static void Show(string[] query, int page, GridView grid, Label notice)
    {
        Note(string.Format("search {0} page {1}", string.Join("|", query), page + 1));
        var found = Find(query[0], query[1], query[2], query[3]);
        if (found.Count == 0)
            notice.Text = "No records match your search.";
        else if (found.Count > Cap)
            notice.Text = "Only the first " + Cap + " records are shown. Please refine your search.";
        else
            notice.Text = found.Count + " record(s) found.";
        grid.PageIndex = page;
        grid.DataSource = found.Take(Cap).ToList();
        grid.DataBind();
    }

    public static void FillStates(DropDownList menu)
    {
        Fill(menu, All.Select(one => one.State));
    }

    public static void FillCounties(DropDownList menu, string state)
    {
        Note("counties " + state);
        Fill(menu, All.Where(one => one.State == state).Select(one => one.County));
    }

    // nginx moves this header from the response to its log.
    public static void Note(string action)
    {
        HttpContext.Current.Response.AppendHeader("X-Action", Uri.EscapeDataString(action));
    }

    static void Fill(DropDownList menu, IEnumerable<string> names)
    {
        while (menu.Items.Count > 1)
            menu.Items.RemoveAt(1);
        foreach (var name in names.Distinct().OrderBy(name => name))
            menu.Items.Add(name);
    }
}
