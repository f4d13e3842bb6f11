import { serve } from "./worker";

serve(self);
