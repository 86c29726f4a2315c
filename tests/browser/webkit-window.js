// A WebKitGTK window for the driver to control. GJS runs it, with a folder and optionally the word `private`.
// The driver's own MiniBrowser is always private when it is driven, so it would store no files.

import Gio from "gi://Gio";
import Gtk from "gi://Gtk?version=3.0";
import WebKit from "gi://WebKit2?version=4.1";
import System from "system";

const [folder, mode] = System.programArgs;
const inFolder = (name) => Gio.File.new_for_path(`${folder}/${name}`);
Gtk.init(null);

const profile = inFolder("profile").get_path();
const storage =
  mode === "private" ? { isEphemeral: true } : { baseDataDirectory: profile, baseCacheDirectory: profile };
const context = new WebKit.WebContext({ websiteDataManager: new WebKit.WebsiteDataManager(storage) });
context.connect("download-started", (_, download) =>
  download.connect("decide-destination", (_, name) => {
    download.set_destination(inFolder(name).get_uri());
    return true;
  }),
);

// WebDriver does not tell of a page's errors.
const REPORT_ERRORS = `for (const type of ["error", "unhandledrejection"])
  addEventListener(type, (event) => webkit.messageHandlers.error.postMessage(String(event.message ?? event.reason)));`;
const errors = inFolder("errors.txt").append_to(Gio.FileCreateFlags.NONE, null);
const scripts = new WebKit.UserContentManager();
const [frames, time] = [WebKit.UserContentInjectedFrames.TOP_FRAME, WebKit.UserScriptInjectionTime.START];
scripts.add_script(WebKit.UserScript.new(REPORT_ERRORS, frames, time, null, null));
scripts.register_script_message_handler("error");
scripts.connect("script-message-received::error", (_, message) =>
  errors.write_all(`${message.get_js_value().to_string()}\n`, null),
);

const view = new WebKit.WebView({ webContext: context, userContentManager: scripts, isControlledByAutomation: true });
context.set_automation_allowed(true);
context.connect("automation-started", (_, session) => {
  session.set_application_info(new WebKit.ApplicationInfo());
  session.connect("create-web-view", () => view);
});
new Gtk.Window({ child: view, defaultWidth: 1440, defaultHeight: 900 }).show_all();
Gtk.main();
